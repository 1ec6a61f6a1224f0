"""The scenes that `wire-rail demo` writes. They are not part of the extension's zip."""
