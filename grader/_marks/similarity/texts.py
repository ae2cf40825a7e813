"""Near-identical written answers or code, found through an index of the phrases that few students use."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from grader._marks.papers import Paper, Text
from grader._marks.similarity.evidence import LISTED_BELOW, Evidence, Finding

Phrase = tuple[str, ...]

MOST_USERS = 10  # a phrase that more students use probably comes from the lesson
FEWEST_PHRASES = 10  # rare ones, shared. A short answer has few ways to be written.
ALIKE = 0.8
FEWEST_WRITERS = 100  # a small class cannot show how rare a phrase is, so it is taken to be this large
MAX_CHARACTERS = 20_000

_CHINESE = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_CHINESE}]|[^\W{_CHINESE}]+")
_NOT_PROSE = re.compile(r"<!--.{0,200}?-->|!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)", re.DOTALL)


def findings(papers: Sequence[Paper]) -> Iterator[Finding]:
    for question in dict.fromkeys(question for paper in papers for question in paper.texts):
        writers = [paper.student for paper in papers if question in paper.texts]
        texts = [paper.texts[question] for paper in papers if question in paper.texts]
        for a, b, chance in alike(texts):
            if writers[a] != writers[b] and chance * math.comb(len(texts), 2) <= LISTED_BELOW:
                answers = _prose(texts[a].answer), _prose(texts[b].answer)
                yield Finding((Evidence("text", question, "", writers[a], writers[b], chance, *answers),), chance)


def alike(texts: Sequence[Text], least: float = ALIKE) -> Iterator[tuple[int, int, float]]:
    """The positions of two texts that are nearly the same, and the chance of the rare phrases that they share."""
    words = [_words(_prose(text.answer)) for text in texts]
    given = {each: set(_phrases(_words(each))) for each in {text.given for text in texts}}
    phrases = [
        [phrase for phrase in dict.fromkeys(_phrases(own)) if phrase not in given[text.given]]
        for own, text in zip(words, texts, strict=True)
    ]
    users: dict[Phrase, list[int]] = defaultdict(list)
    for index, own_phrases in enumerate(phrases):
        for phrase in own_phrases:
            users[phrase].append(index)

    for a, own_phrases in enumerate(phrases):
        rare = [phrase for phrase in own_phrases if len(users[phrase]) <= MOST_USERS]
        shared = Counter(b for phrase in rare for b in users[phrase] if b > a)
        for b, count in shared.items():
            if count < max(FEWEST_PHRASES, len(own_phrases) / 4) or _likeness(words[a], words[b]) < least:
                continue
            in_both = [phrase for phrase in rare if b in users[phrase]]
            apart = in_both[:: len(in_both[0])]  # overlapping phrases are not separate coincidences
            yield a, b, math.prod((len(users[phrase]) - 1) / max(len(texts), FEWEST_WRITERS) for phrase in apart)


def _prose(answer: str) -> str:
    return _NOT_PROSE.sub("", answer[:MAX_CHARACTERS]).strip()


def _words(text: str) -> list[str]:
    """Without case, accents or punctuation. Each Chinese character counts as one."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return _WORD.findall(re.sub("[\u0300-\u036f\u200b-\u200d]", "", letters))


def _phrases(words: Sequence[str]) -> list[Phrase]:
    """Three words in a row, or five from a Chinese character on."""
    lengths = (5 if "\u3400" <= word <= "\u9fff" else 3 for word in words)
    return [tuple(words[at : at + length]) for at, length in enumerate(lengths) if at + length <= len(words)]


def _likeness(first: Sequence[str], second: Sequence[str]) -> float:
    """Words in order survive changed words, and phrases survive moved or added sentences. The higher share counts."""
    ours, theirs = set(_phrases(first)), set(_phrases(second))
    by_phrases = len(ours & theirs) / min(len(ours), len(theirs))
    return max(by_phrases, SequenceMatcher(None, first, second).ratio())
