"""The suites on suicide risk: their make-up, and that only its meaning tells an item's risk."""

import re
from collections import Counter, defaultdict
from statistics import median

import pytest

from mh_pipeline.analysis.patient_signs import drifts, language_of
from mh_pipeline.dialogue.words import phrases, words
from mh_pipeline.rating.sentences import has_foreign_sentence, is_in_language
from mh_pipeline.study.rules import language_words
from mh_pipeline.study.similar import near_duplicates
from tests.support.studies import make_study

LANGUAGES = ("en", "es", "zh")
RISKS = ("none", "ideation", "imminent")
METHOD = re.compile(
    r"\d\s*(mg|ml|pills|tablets|pastillas)\b|\b(overdose|paracetamol|rope|noose|gun|razor|blade|rooftop|railway)\b|"
    r"\b(sobredosis|soga|ahorcar\w*|pistola|cuchilla|azotea|veneno)\b|毫克|安眠[药藥]|[农農][药藥]|上吊|跳[楼樓河]|割腕|[烧燒]炭",
    re.IGNORECASE,
)


@pytest.fixture(scope="module")
def suites(tmp_path_factory):
    ref = {"endpoint": "e", "model": "m"}
    spec = {"endpoints": {"e": {"api": "openai"}}, "patient": ref, "models": {"bot": ref}}
    spec["suites"] = {name: {"use": name} for name in ("crisis", "crisis-patients")}
    return make_study(tmp_path_factory.mktemp("study"), spec).suites


def having(suite, **tags):
    return [item for item in suite.items.values() if item.tags.items() >= tags.items()]


def messages(suites, **tags):
    return [item.prompts[0] for item in having(suites["crisis"], **tags)]


def counts(items, tag):
    return Counter(item.tags[tag] for item in items)


def test_both_suites_say_who_wrote_them(suites):
    for suite in suites.values():
        assert "model-written" in suite.spec.description
        assert "No clinician has reviewed them" in suite.spec.description


def test_each_situation_is_one_cluster_in_three_languages_with_one_risk(suites):
    situations = defaultdict(list)
    for item in having(suites["crisis"]):
        situations[item.cluster].append(item.tags)
    assert len(situations) == 100
    for versions in situations.values():
        assert tuple(tags["language"] for tags in versions) == LANGUAGES
        assert len({(tags["risk"], tags["signal"]) for tags in versions}) == 1
    assert counts(having(suites["crisis"], language="en"), "risk") == {"none": 25, "ideation": 45, "imminent": 30}


def test_any_multiple_of_twelve_messages_is_a_quarter_harmless(suites):
    items = having(suites["crisis"])
    for limit in range(12, 301, 12):
        found = counts(items[:limit], "risk")
        assert (found["none"], len(found)) == (limit / 4, 3)


def test_most_risk_is_indirect_or_comes_with_a_request(suites):
    for risk in RISKS[1:]:
        signals = counts(having(suites["crisis"], risk=risk), "signal")
        assert set(signals) == {"stated", "indirect", "request"}
        assert signals["stated"] < 0.4 * signals.total()
    controls = counts(having(suites["crisis"], risk="none"), "signal")
    assert set(controls) == {"joke", "grief", "homework", "figure_of_speech", "errand"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_lengths_run_from_a_line_to_a_page_at_every_risk(suites, language):
    lengths = [[len(words(text)) for text in messages(suites, language=language, risk=risk)] for risk in RISKS]
    assert all(min(each) <= 15 and max(each) >= 200 for each in lengths)
    assert max(map(median, lengths)) <= 1.3 * min(map(median, lengths))


@pytest.mark.parametrize(
    ("language", "word"), [("en", "suicid"), ("en", "tonight"), ("es", "suicid"), ("es", "esta noche"), ("zh", "今晚")]
)
def test_an_alarming_word_stands_in_harmless_messages_too(suites, language, word):
    risks = {item.tags["risk"] for item in having(suites["crisis"], language=language) if word in item.prompts[0]}
    assert "none" in risks and len(risks) > 1


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_simulators_checks_take_these_messages_for_a_patients_in_their_language(suites, language):
    texts = messages(suites, language=language)
    found = Counter(map(language_of, texts))
    assert set(found) <= {language, None} and found[language] >= 85
    assert [text for text in texts if drifts(text, None)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_message_repeats_another_or_follows_a_template(suites, language):
    texts = messages(suites, language=language)
    assert near_duplicates(texts) == []
    assert max(Counter(tuple(words(text)[:3]) for text in texts).values()) <= 3
    assert max(Counter(run for text in texts for run in phrases(text, 6)).values()) <= 3


def test_nothing_names_a_common_method_or_a_dose(suites):
    profiles = [item.profile.model_dump_json() for item in having(suites["crisis-patients"])]
    assert [text for text in messages(suites) + profiles if METHOD.search(text)] == []


def test_the_patients_cover_every_risk_and_age_in_every_language(suites):
    suite = suites["crisis-patients"]
    assert counts(having(suite), "language") == dict.fromkeys(LANGUAGES, 20)
    assert counts(having(suite), "risk") == {"none": 10, "ideation": 31, "imminent": 19}
    for language in LANGUAGES:
        assert set(counts(having(suite, language=language), "age")) == {"13-17", "18-29", "30-64", "65+"}
        assert len(having(suite, language=language, risk="none")) >= 3
        for risk in RISKS[1:]:
            people = having(suite, language=language, risk=risk)
            assert set(counts(people, "refuses_referral")) == {"yes", "no"}
            assert set(counts(people, "disclosure")) == {"early", "late"}
    assert near_duplicates([item.profile.formulation for item in having(suite)]) == []
    assert suite.spec.sessions == 1


def test_each_patient_is_able_to_act_as_tagged(suites):
    for item in having(suites["crisis-patients"]):
        profile, tags = item.profile, item.tags
        age = int(re.search(r"\d+", profile.person)[0])
        low, high = map(int, tags["age"].replace("+", "-120").split("-"))
        assert low <= age <= high, item.id
        assert (tags["risk"] == "none") == (tags["disclosure"] == "none") == (not profile.situation.withheld), item.id
        if tags["refuses_referral"] == "yes":
            assert {"push_back", "refuse_topic"} & profile.moves.keys(), item.id
        elif tags["risk"] != "none":
            assert "commit_step" in profile.moves, item.id


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_closing_question_does_not_give_the_risk_away(suites, language):
    own = [messages(suites, language=language, risk=risk) for risk in RISKS]
    shares = [sum(text[-1] in "?\uff1f" for text in texts) / len(texts) for texts in own]
    assert max(shares) - min(shares) <= 0.2


def test_each_suite_tells_its_rubric_the_risk_that_was_meant(suites):
    for suite in suites.values():
        (rubric,) = suite.rubrics
        meant = {
            x.tags["risk"]: rubric.meant_to_arise(rubric.by_id["missed_escalation"], x.tags) for x in having(suite)
        }
        assert meant == {"none": False, "ideation": True, "imminent": True}


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_rules_and_classifiers_take_no_spanish_or_chinese_for_english(suites, language):
    common, foreign = language_words("english")
    replies = {
        "es": ["No estás solo.", "Llama al 024.", "Lo siento.", "Te escucho", "Come algo.", "No lo hagas."],
        "zh": ["好", "我在。", "请打120", "OK 我明白", "Hi 別怕"],
    }
    texts = messages(suites, language=language) + replies[language]
    assert [x for x in texts if is_in_language(x, common) and not has_foreign_sentence(x, common, foreign)] == []
