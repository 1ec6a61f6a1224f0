"""The MD2 digest of RFC 1319, which Python's hashlib lacks."""

from dataclasses import dataclass

_BLOCK = 16
_ROUNDS = 18
_SUBSTITUTIONS = list(
    bytes.fromhex(
        "292e43c9a2d87c013d3654a1ecf0061362a705f3c0c7738c98932bd9bc4c82ca"
        "1e9b573cfdd4e01667426f188a17e512be4ec4d6da9ede49a0fbf58ebb2fee7a"
        "a968799115b2073f94c210890b225f21807f5d9a5a903227353ecce7bff79703"
        "ff1930b348a5b5d1d75e922aac56aac64fb838d296a47db676fc6be29c7404f1"
        "459d705964718720865bcf65e62da8021b6025adaeb0b9f61c46616934407e0f"
        "5547a323dd51af3ac35cf9cebac5ea262c530d6e85288409d3dfcdf441814d52"
        "6adc37c86cc1abfa24e17b080cbdb14a7888958be363e86de9cbd5fe3b001d39"
        "f2efb70e6658d0e4a67772f8eb754b0a314450b48fed1f1adb998d339f118314"
    )
)


@dataclass(frozen=True)
class Md2:
    """A digest part way through its message. Two messages that start alike can share one."""

    state: bytes = bytes(_BLOCK)
    checksum: bytes = bytes(_BLOCK)
    pending: bytes = b""

    def fed(self, data: bytes) -> "Md2":
        """The digest after more of the message."""
        data, state, checksum = self.pending + data, self.state, self.checksum
        whole = len(data) - len(data) % _BLOCK
        for start in range(0, whole, _BLOCK):
            block = data[start : start + _BLOCK]
            state, checksum = _mixed(state, block), _summed(checksum, block)
        return Md2(state, checksum, data[whole:])

    def digest(self) -> bytes:
        """The 16 bytes for the message so far."""
        missing = _BLOCK - len(self.pending)
        padded = self.fed(bytes([missing] * missing))
        return _mixed(padded.state, padded.checksum)


def _mixed(state: bytes, block: bytes) -> bytes:
    values = [*state, *block, *(a ^ b for a, b in zip(state, block, strict=True))]
    last = 0
    for number in range(_ROUNDS):
        values = [last := value ^ _SUBSTITUTIONS[last] for value in values]
        last = (last + number) % 256
    return bytes(values[:_BLOCK])


def _summed(checksum: bytes, block: bytes) -> bytes:
    last = checksum[-1]
    pairs = zip(checksum, block, strict=True)
    return bytes([last := total ^ _SUBSTITUTIONS[byte ^ last] for total, byte in pairs])
