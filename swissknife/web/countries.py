"""Tavily takes a country by name, where the other providers take its code."""

_TABLE = """
ae united arab emirates, ar argentina, at austria, au australia, bd bangladesh, be belgium, bg bulgaria,
br brazil, ca canada, ch switzerland, cl chile, cn china, co colombia, cz czech republic, de germany,
dk denmark, ee estonia, eg egypt, es spain, fi finland, fr france, gb united kingdom, gr greece, hr croatia,
hu hungary, id indonesia, ie ireland, il israel, in india, it italy, jp japan, ke kenya, kr south korea,
lt lithuania, lv latvia, mx mexico, my malaysia, ng nigeria, nl netherlands, no norway, nz new zealand,
pe peru, ph philippines, pk pakistan, pl poland, pt portugal, ro romania, ru russia, sa saudi arabia,
se sweden, sg singapore, si slovenia, sk slovakia, th thailand, tr turkey, tw taiwan, ua ukraine,
uk united kingdom, us united states, ve venezuela, vn vietnam, za south africa
"""
COUNTRY_NAMES = dict(entry.strip().split(" ", 1) for entry in _TABLE.split(","))
