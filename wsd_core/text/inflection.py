"""From a word to its inflected forms: the lemmatiser's dictionary read backwards, and rules for English.

The dictionary gives each form one lemma, so it lacks "left" for leave and "lives" for life. Such a form is also
another word, and counts only where it has the right part of speech.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import islice, product

from wsd_core.text.languages import stop_words
from wsd_core.text.lexicon import dictionary, entries_of, tag_of
from wsd_core.text.spelling import all_folded, folded
from wsd_core.text.tags import POS_LETTERS, PartOfSpeech, lemma_and_pos, part_of_speech

type Forms = dict[str, frozenset[PartOfSpeech] | None]
"""Spellings, each with the parts of speech in which it is the word. None is any."""

_MOST_PHRASES = 10_000
_NOUN, _VERB = frozenset({PartOfSpeech.NOUN}), frozenset({PartOfSpeech.VERB})
_IRREGULAR = {
    "v": """arise arose arisen, awake awoke awoken, be am is are was were been being, bear bore borne born, beat beaten,
    begin began begun, bend bent, bet, bid bade bidden, bind bound, bite bit bitten, bleed bled, blow blew blown,
    break broke broken, breed bred, bring brought, build built, burn burnt burned, burst, buy bought, cast,
    catch caught, choose chose chosen, cling clung, come came, cost costed, creep crept, cut, deal dealt, dig dug,
    dive dove dived, do does did done, draw drew drawn, dream dreamt dreamed, drink drank drunk, drive drove driven,
    dwell dwelt dwelled, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled,
    fling flung, fly flew flown, forsake forsook forsaken, freeze froze frozen, get got gotten, give gave given,
    go goes went gone, grind ground, grow grew grown, hang hung hanged, have has had, hear heard, hide hid hidden, hit,
    hold held, hurt, keep kept, kneel knelt kneeled, know knew known, lay laid, lead led, lean leant leaned,
    leap leapt leaped, learn learnt learned, leave left, lend lent, let, lie lay lain lied, light lit lighted,
    lose lost, make made, mean meant, meet met, mow mown mowed, pay paid, plead pled pleaded, prove proven proved, put,
    quit, read, ride rode ridden, ring rang rung ringed, rise rose risen, run ran, saw sawn sawed, say said,
    see saw seen, seek sought, sell sold, send sent, set, sew sewn sewed, shake shook shaken, shear shorn sheared, shed,
    shine shone shined, shoot shot, show shown showed, shrink shrank shrunk, shut, sing sang sung, sink sank sunk,
    sit sat, slay slew slain, sleep slept, slide slid, sling slung, slit, smell smelt smelled, smite smote smitten,
    sow sown sowed, speak spoke spoken, speed sped speeded, spell spelt spelled, spend spent, spill spilt spilled,
    spin spun, spit spat, split, spoil spoilt spoiled, spread, spring sprang sprung, stand stood, steal stole stolen,
    stick stuck, sting stung, stink stank stunk, stride strode stridden, strike struck stricken, string strung,
    strive strove striven strived, swear swore sworn, sweep swept, swell swollen swelled, swim swam swum, swing swung,
    take took taken, teach taught, tear tore torn, tell told, think thought, throw threw thrown, thrust,
    tread trod trodden, wake woke woken waked, wear wore worn, weave wove woven weaved, weep wept, win won,
    wind wound winded, wring wrung, write wrote written""",
    "n": """appendix appendices, bacterium bacteria, child children, corpus corpora, criterion criteria, datum data,
    foot feet, formula formulae, fungus fungi, goose geese, index indices, louse lice, man men, matrix matrices,
    medium media, mouse mice, nucleus nuclei, ox oxen, phenomenon phenomena, radius radii, stimulus stimuli,
    tooth teeth, woman women""",
    "a": "bad worse worst, far farther farthest further furthest, good better best",
}
_REGULAR_SUFFIXES = {"v": ["ed"], "a": ["er", "est"]}
_VERB_PREFIX = re.compile(r"be|fore?|inter|mis|off|out|over|re|under|un|up|with")
_PLURALS = [
    (r"(?:(?<=li|wi)|(?<=kni))fe$|(?<=ea|oa|al|el|ol|ar)f$|(?<=thie)f$", "ves"),
    (r"(?<=[^aeiou])y$", "ies"),
    (r"(?:(?<=[sxz])|(?<=[cs]h))$", "es"),
    (r"$", "s"),
]


def english_forms(lemma: str, pos: str | None) -> set[str]:
    """A lower-case lemma's forms as a noun, verb or adjective (`n`, `v`, `a`), or as any. It loads no dictionary."""
    forms = {lemma}
    for letter in pos or "nva":
        forms |= _irregular(lemma, letter)
        is_regular = lemma not in _table(letter)
        if letter == "n" or (letter == "v" and lemma not in ("be", "do", "go", "have")):
            rules = _PLURALS if letter == "n" else _PLURALS[1:]
            ending, plural = next(rule for rule in rules if re.search(rule[0], lemma))
            forms.add(re.sub(ending, plural, lemma, count=1))
        if letter == "v":
            forms |= _suffixed(lemma, "ing")
        for suffix in _REGULAR_SUFFIXES.get(letter, ()) if is_regular else ():
            forms |= _suffixed(lemma, suffix)
    return forms


@cache
def _table(letter: str) -> dict[str, set[str]]:
    return {lemma: set(forms) for lemma, *forms in map(str.split, _IRREGULAR.get(letter, "-").split(","))}


def _irregular(lemma: str, letter: str) -> set[str]:
    table, prefix = _table(letter), _VERB_PREFIX.match(lemma)
    if lemma not in table and letter == "v" and prefix and lemma[prefix.end() :] in table:
        return {prefix[0] + form for form in table[lemma[prefix.end() :]]}
    return table.get(lemma, set())


def _suffixed(lemma: str, suffix: str) -> set[str]:
    """Where a word of several syllables may double its last letter, both spellings are given."""
    if suffix == "ing":
        stem = re.sub(r"(?<=.[^eoy])e$", "", re.sub(r"ie$", "y", lemma))
    else:
        stem = re.sub(r"(?<=[^aeiou])y$", "i", lemma.removesuffix("e"))
    if not re.search(r"(?:[^aeiou]|qu)[aeiou][^aeiouwxy]$", lemma):
        return {stem + suffix}
    doubled = lemma + ("k" if lemma[-1] == "c" else lemma[-1]) + suffix
    return {doubled} if len(re.findall("[aeiouy]+", lemma)) == 1 else {doubled, lemma + suffix}


def named_word(word: str, language: str) -> tuple[str, str | None]:
    """The lemma and part of speech that a user means. `hard-a` is an adjective, but `vitamin-a` is a word."""
    lemma, letter = lemma_and_pos(word)
    if letter and word[-2] == "-":
        fitting = _NOUN | _VERB if letter in "nv" else {POS_LETTERS[letter]}
        if language != "en" or part_of_speech(tag_of(lemma.lower(), "en")) not in fitting:
            return word, None
    return lemma, letter


def inflected_forms(words: Sequence[str], language: str, *, literal: bool = False) -> dict[str, Forms]:
    """Each word's forms, its own first. In a phrase, every word but a stop word may be inflected.

    With `literal`, the dictionary's forms and the regular ones count whatever their part of speech.
    """
    named = {word: lemma_and_pos(word) if literal else named_word(word, language) for word in words}
    phrases = {word: lemma.replace("_", " ").split() for word, (lemma, _) in named.items()}
    paradigms = _paradigms({part for phrase in phrases.values() for part in phrase}, language)
    forms: dict[str, Forms] = {}
    for word, phrase in phrases.items():
        letter, choices = named[word][1], list[Forms]()
        for part in phrase:
            own: Forms = {part: frozenset({POS_LETTERS[letter]}) if letter and not literal else None}
            is_verb = language == "en" and part.lower() in _table("v") and not choices
            if len(phrase) > 1 and folded(part, language) in stop_words(language) and not is_verb:
                pass
            elif language == "en":
                own = _english(part.lower(), None if choices else letter, paradigms[part], literal) | own
            elif language == "de":
                own = _german(part, letter, paradigms[part], literal)
            else:
                own |= {form: own[part] for form, _ in paradigms[part]}
            choices.append({form: own[form] for form in [part, *sorted(own)]})
        # A phrase leaves little doubt, so only its first word is tested, and only if a part of speech was asked for.
        forms[word] = {
            " ".join(parts): choices[0][parts[0]] if len(parts) == 1 or letter == "v" else None
            for parts in islice(product(*choices), _MOST_PHRASES)
        }
    return forms


def _paradigms(words: set[str], language: str) -> dict[str, list[tuple[str, str]]]:
    """Per word, the dictionary's forms of it, each with its lemma as the dictionary spells it."""
    if not words:
        return {}
    lemma_of = dictionary(language)

    def key(lemma: str) -> str:
        return folded(lemma, language).casefold()  # Which makes Schloß and Schloss one lemma.

    # A word that is no lemma, such as "banks", takes the forms of the lemma that it has.
    candidates = {word: (word, lemma_of.get(word) or lemma_of.get(word.lower()) or word) for word in words}
    entries: dict[str, list[tuple[str, str]]] = {key(lemma): [] for two in candidates.values() for lemma in two}
    wanted = entries_of(lambda lemmas: [one.casefold() in entries for one in all_folded(lemmas, language)], language)
    for form, lemma in wanted:
        entries[key(lemma)].append((form, lemma))
    return {word: entries[key(word)] or entries[key(lemma)] for word, lemma in candidates.values()}


def _german(word: str, letter: str | None, entries: list[tuple[str, str]], literal: bool) -> Forms:
    """The noun Essen and the verb essen are different words, and only their case tells them apart."""
    is_noun = letter == "n" if letter else word[0].isupper()
    same = [(form, lemma) for form, lemma in entries if lemma[0].isupper() == is_noun] or entries
    is_noun = same[0][1][0].isupper() if same else is_noun
    lemma_of = dictionary("de")
    forms: Forms = {}
    for form in (word, *(form for form, _ in same)):
        twin = lemma_of.get(form.lower() if is_noun else form.capitalize())
        is_shared = twin is not None and twin[0].isupper() != is_noun
        forms[form] = (_NOUN if is_noun else frozenset(PartOfSpeech) - _NOUN) if is_shared else None
        if letter:
            forms[form] = frozenset({POS_LETTERS[letter]})
    return dict.fromkeys(forms) if literal else forms


def _english(word: str, letter: str | None, entries: list[tuple[str, str]], literal: bool) -> Forms:
    tag, lemma_of = partial(tag_of, language="en"), dictionary("en")
    pos = POS_LETTERS[letter] if letter else part_of_speech(tag(word))
    listed = {form.lower() for form, _ in entries if form.replace("-", "").isalpha() and len(form) > 1}
    if letter == "n":
        listed = {form for form in listed if not tag(form).startswith(("VBD", "VBN"))}
    if letter in ("n", "a"):
        listed = {form for form in listed if not form.endswith(("ed", "ing"))}
    is_verb = pos == PartOfSpeech.VERB or word in _table("v") or not listed.isdisjoint(_suffixed(word, "ed"))
    uses: dict[str, set[PartOfSpeech]] = defaultdict(set)
    for own in letter or "n" * (pos == PartOfSpeech.NOUN) + "v" * is_verb:
        for form in english_forms(word, own):
            uses[form].add(POS_LETTERS[own])

    forms: Forms = {}
    for form in listed | set(uses):
        is_adjective = part_of_speech(tag(form)) == PartOfSpeech.ADJECTIVE != pos
        if is_adjective and not letter and (form.endswith(("ed", "ing")) or form not in uses):
            continue  # "Interesting" is a word of its own.
        is_other_word = lemma_of.get(form, word).lower() != word or lemma_of.get(f"{form}s") == form
        is_other_word |= form in ("leaves", "lives", "halves", "shelves", "calves")
        is_surely_verb = letter == "v" and tag(form) in ("VBD", "VBN", "VBG")
        is_tested = bool(letter or uses[form]) if is_other_word else bool(letter) and not is_surely_verb
        is_regular = pos in uses[form] and (pos == PartOfSpeech.NOUN or form.endswith("ing"))
        if literal and (form in listed or is_regular):
            is_tested = False
        forms[form] = frozenset(uses[form] or {pos}) if is_tested else None
    return forms
