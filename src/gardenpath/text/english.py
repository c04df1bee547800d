"""The English word lists for tokens and sentences, all in lower case.

The lists of abbreviations, openers and speech verbs reach the sentence model through its recipe.
"""


def _words(listing: str) -> tuple[str, ...]:
    return tuple(listing.split())


# What follows the apostrophe in a clitic other than n't.
CLITICS = _words("s re m ve ll d")

# Auxiliaries as they stand before a n't that was typed without its apostrophe.
NEGATED_STEMS = _words("do does did is are was were has have had could would should ai")

# Two words written as one.
FUSED_WORDS = (("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta"), ("out", "ta"))

# Words whose first letters an apostrophe replaces.
CLIPPED_WORDS = _words("em til till tis twas")

# The same, unless the apostrophe opens a quotation.
CLIPPED_OR_QUOTED = _words("cause bout n")

# These keep their hyphen even in a treebank that splits hyphenated words.
BOUND_PREFIXES = _words(
    "anti bi co counter cross de e ex extra hyper indo inter intra macro mega micro mid mini mis "
    "mm multi neo non over pan post pre pro proto pseudo quasi re semi sub super t tri uh ultra un"
)

# Cut from a number that they touch, as in 5pm.
UNITS = _words("am pm mg kg km cm mm ml lb lbs oz ft mph hrs yrs")

# Abbreviations that lead into what follows, and so end no sentence.
LEADING_ABBREVIATIONS = _words(
    "mr mrs ms messrs mme mlle dr drs prof rev hon pres gov capt cpl cmdr lt sgt maj adm brig "
    "supt insp mt vs cf viz approx e.g i.e p.s p.p.s"
)

# Abbreviations that may also end a sentence.
ABBREVIATIONS = _words(
    "inc corp co ltd bros jr sr esq etc al st ave blvd rd dept univ govt assn ph.d ibid seq ff "
    "jan feb apr aug sep sept oct nov dec tues thurs fri tel ft oz lb lbs misc resp spp "
    "ala ariz calif colo conn fla kan ky mich minn nev okla tenn vt wis wyo gen sen"
)

# Abbreviations only before a number, since most are also words.
NUMBER_ABBREVIATIONS = _words(
    "no nos fig figs eq eqs vol vols ch chap sec art pp pt ref refs ext apt ver ca mar jun jul"
)

# Abbreviations only when capitalised and before a name.
NAME_ABBREVIATIONS = _words("col rep fr")

# Capitalised after an abbreviation, these open a sentence where another word would be a name.
SENTENCE_OPENERS = frozenset(
    _words(
        "a an the this that these those there here i he she it we you they his her its our my "
        "your their but and or so yet however then now thus also still if when while although "
        "though because since as after before in on at for to with by from what who why how "
        "where which some many most all each both no not one such do does did is are was were "
        "please let nobody everyone meanwhile hence therefore moreover"
    )
)

# Verbs that attach a speaker to a quotation.
SPEECH_VERBS = _words(
    "said says asked asks replied replies answered cried shouted yelled screamed whispered "
    "exclaimed demanded muttered murmured called inquired wondered added snapped"
)
