"""Words with the same root."""

from collections.abc import Sequence

import Stemmer

from wsd_core.text.languages import require_known
from wsd_core.text.lemmas import lemma_of
from wsd_core.text.spelling import folded

_SNOWBALL_CODES = {"nb": "no", "nn": "no", "hbs": "sr"}


def root_classes(forms: Sequence[str], language: str) -> list[str]:
    """A name for each form's root: its Snowball stem, or its lemma in a language that has no stemmer."""
    try:
        stemmer = Stemmer.Stemmer(_SNOWBALL_CODES.get(language, language), maxCacheSize=0)
    except KeyError:
        require_known(language)
        return [lemma_of(form, language) for form in forms]
    return stemmer.stemWords([folded(form, language) for form in forms])
