import random

import pytest

from swissknife.web.addresses import is_public
from swissknife.web.urls import canonical, host_of, without_login, without_logins


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("http://WWW.Example.org:80/a/?utm_source=x&fbclid=1&gclid=2#top", "https://example.org/a"),
        ("https://example.org./?b=2&a=1", "https://bo:secret@example.org?a=1&b=2"),
        ("https://bücher.example/%7ebo/é x", "https://xn--bcher-kva.example/~bo/%c3%a9%20x"),
    ],
)
def test_spellings_of_one_page_agree(one, other):
    assert canonical(one) == canonical(other)


def test_different_pages_stay_apart():
    endings = ["/a", "/A", "/a/b", "/a%2Fb", ":8443/a", "/a?id=1", "/a?id=2", "/a?x=1&x=2", "/a?x=2&x=1"]
    assert len({canonical(f"https://example.org{ending}") for ending in endings}) == len(endings)


def test_any_text_has_a_canonical_form():
    chance = random.Random(1)
    for _ in range(3000):
        url = "http://" + "".join(chance.choices("ab.:/?#[]@%é0 9&=\n\ud800", k=chance.randrange(12)))
        assert isinstance(canonical(url), str)


@pytest.mark.parametrize(
    ("address", "host"),
    [("Wiki.Corp:8080", "wiki.corp"), ("::1", "::1"), ("http://a@[::1]:80/", "::1"), ("http://[", "")],
)
def test_host_of(address, host):
    assert host_of(address) == host


NOT_PUBLIC = """
0.0.0.0 127.0.0.1 127.9.9.9 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8 198.18.0.1
224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fc00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1 ::ffff:a00:1
::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1 0177.0.0.1 2130706433 0x7f.1 name
"""


def test_only_ordinary_internet_addresses_are_public():
    assert [address for address in NOT_PUBLIC.split() if is_public(address)] == []
    assert all(
        map(is_public, ["93.184.216.34", "2606:2800::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"])
    )


def test_a_login_may_hold_a_space_in_an_address_but_not_in_prose():
    assert without_login("https://bob:two words@example.org/a") == "https://example.org/a"
    prose = "Is https://example.org run by ann@example.org?"
    assert without_logins(f"{prose} See https://bob:x@example.org") == f"{prose} See https://example.org"
