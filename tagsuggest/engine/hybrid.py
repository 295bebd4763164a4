"""Every method of Jin et al.: a language model, a topic model, or one of each (Eq. 13 to 20)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tagsuggest.engine import language
from tagsuggest.engine.mixing import AGGREGATIONS
from tagsuggest.engine.resource import Resource, read_resource
from tagsuggest.engine.scores import Scores, aligned, suggestions
from tagsuggest.engine.suggestion import Suggestion
from tagsuggest.engine.topics.inference import TOPIC_MODELS, trained_model
from tagsuggest.engine.view import Query, View

LANGUAGE_MODELS: dict[str, Callable[[Resource, View], Scores]] = {
    "wLM": language.word_model,
    "tLM": language.tag_model,
    "CombLM": language.combined_model,
}


@dataclass(frozen=True)
class Hybrid:
    """Either side may be left out."""

    keyword: str = ""
    topic: str = ""

    @property
    def name(self) -> str:
        return "+".join(filter(None, (self.keyword, self.topic)))

    def __call__(self, query: Query, view: View) -> Iterator[Suggestion]:
        model = trained_model(view, self.topic) if self.topic else {}
        resource = read_resource(query, view)
        if resource.is_empty:
            return iter(())  # Smoothing alone would list the site's most popular tags.
        sides = []
        if self.keyword:
            sides.append(LANGUAGE_MODELS[self.keyword](resource, view))
        if self.topic:
            sides.append(TOPIC_MODELS[self.topic](model, resource, view))
        gettext = view.translations.gettext
        reason = gettext("The site's topic model ranks it here") if self.topic else gettext("Other pages have it")
        return suggestions(sides[0] if len(sides) == 1 else aggregate(sides[0], sides[1], view), resource, view, reason)


def aggregate(keyword: Scores, topic: Scores, view: View) -> Scores:
    """Eq. 11."""
    ids, by_keyword, by_topic = aligned(keyword, topic)
    return Scores(ids, AGGREGATIONS[view.mixing.aggregation](by_keyword, by_topic, view.mixing.keyword_weight))


METHODS = {
    method.name: method
    for method in (
        *(Hybrid(keyword=keyword) for keyword in LANGUAGE_MODELS),
        *(Hybrid(topic=topic) for topic in TOPIC_MODELS),
        *(Hybrid(keyword, topic) for keyword in ("wLM", "tLM") for topic in TOPIC_MODELS),
    )
}
