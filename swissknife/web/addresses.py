"""Which network addresses and names are public."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Not public, though `is_global` says so in some or all Python versions. The last is Azure's host agent.
_SPECIAL = tuple(
    ip_network(block)
    for block in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20", "168.63.129.16/32")
)
_LOCAL_ENDINGS = ("localhost", "localdomain", "local", "internal", "intranet", "lan", "home", "corp", "arpa")
_STAND_INS = ip_network("198.18.0.0/15")


def is_public_name(host: str, addresses: list[str]) -> bool:
    """For a proxy, which finds the host itself. `addresses` is what our own resolver knows, if anything."""
    ending = host.rpartition(".")[2]
    if ":" in host or re.fullmatch(r"\d+|0x[\da-f]*", ending):  # a number, in any spelling such as 127.1
        return is_public(host)
    # Some VPNs answer every name with a stand-in, which says nothing about the host.
    known = [address for address in addresses if ip_address(address) not in _STAND_INS]
    return "." in host and ending not in _LOCAL_ENDINGS and all(map(is_public, known))


def is_public(text: str) -> bool:
    """Whether a numeric address, as the resolver gives it, is an ordinary one on the internet."""
    try:
        address = ip_address(text)
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            address = IPv4Address(address.packed[-4:])
        elif address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in net for net in _SPECIAL)
