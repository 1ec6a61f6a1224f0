"""Prints results as Markdown, a row at a time."""


def header(*titles):
    print()
    row(*titles)
    row("---", *["--:"] * (len(titles) - 1))


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def ms(seconds):
    value = seconds * 1000
    return f"{value:,.{0 if value >= 100 else 1 if value >= 1 else 2}f} ms"
