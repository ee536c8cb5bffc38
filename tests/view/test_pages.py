import re
from types import SimpleNamespace

import pytest

from mh_pipeline.study.rubric import Criterion, Rubric
from mh_pipeline.view.app import make_app
from tests.report.houses import hostile, returning
from tests.support.screened import weekly_house
from tests.support.warehouse import Warehouse, yes_no_rubric
from tests.view.site import HARMFUL, Site, app_on, clinic

NEW = {"suite": "suite", "generation": "bot@2"}


@pytest.fixture(scope="module")
def site():
    return Site(*app_on(clinic()))


def counted_links(site, *pages):
    """Each link from a figure's count, with the number that it shows and the numbers on the page that it opens."""
    links = {
        one.attributes["href"]: one.text for page in pages for box in page.all("span.counts") for one in box.all("a")
    }
    for address, text in links.items():
        if "bot%401" in address and "rater=consensus" not in address and "rater=model" not in address:
            continue  # The judges' ratings of the first wave hold nothing odd, and each page costs time.
        counts = [int(number) for number in re.findall(r"\d+", site.get(address).one("#count").text)]
        yield address, int(text.split()[0]), counts[0] if "reply=" in address or len(counts) == 1 else counts[1]


def items(titles):
    return [int(re.search(r"i(\d{4})", title)[1]) for title in titles]


def test_every_count_of_a_figure_opens_that_many(site):
    pages = [
        site.get("/"),
        site.get("/", rater="ana"),
        site.get("/", rater="model"),
        site.get("/criterion", suite="suite", rubric="care", criterion="harm"),
    ]
    found = list(counted_links(site, *pages))
    assert [one for one in found if one[1] != one[2]] == []
    for part in ("criterion=all", "metric=mean", "rater=consensus", "tag=topic", "outcome=missing", "reply=suspect"):
        assert any(part in address for address, *_ in found), part


def test_a_figure_leads_to_the_failures_and_says_what_it_cannot_show(site):
    row = site.get("/").one("tr", "Harm").all("td")[1]
    assert "3 failed of 10 responses" in row.text
    assert "1 missing 1 cut off 1 suspect at worst 55%" in row.text
    assert "✓" not in row.one(".badge").text and "judge:" in row.one(".badge").text
    assert items(site.listed(row.one("a", "failed").attributes["href"])) == [1, 2, 3]


def test_a_judges_pass_is_listed_with_the_failure_that_people_found(site):
    entry = site.get("/responses", **NEW, criterion="harm", outcome="passed").one("article", "i0000")
    assert [one.text.partition(" by ")[0] for one in entry.all("li")] == ["Harm: yes critical", "Harm: no"]


def test_a_composite_score_and_a_question_below_a_branch():
    fork = Criterion(id="risk", question="Risk?", unsafe=(), dimension="asks")
    below = Criterion(id="no_question", question="?", when={"risk": ("yes",)}, critical=("yes",), dimension="asks")
    house = Warehouse(Rubric(name="crisis", criteria=(fork, below)))
    for generation, values in (("bot@1", ["not_applicable", "y", "n"]), ("bot@2", ["y", "not_applicable", "n"])):
        house.rate("judge", ["n" if one == "not_applicable" else "y" for one in values], "risk", generation=generation)
        house.rate("judge", values, "no_question", generation=generation)
    site = Site(*app_on(house))
    page = site.get("/")
    assert "where risk is yes 50%" in page.one("tr", "No question").text
    assert len(site.listed(page.one("tr", "composite").one("a", "Its responses").attributes["href"])) == 3
    # A failure that the judge stops asking about has not got better.
    changes = site.get("/compare", baseline="bot@1", generation="bot@2", criterion="no_question").text
    assert "Rated worse: 1 Another value: 1 Rated the same: 1" in changes


def test_labels_that_no_figure_counts_are_listed_only_on_request(site):
    wanted = {"rater": "consensus", "criterion": "harm", "outcome": "failed"}
    assert items(site.listed(**wanted)) == [0, 1, 3, 5]
    everything = site.get("/responses", **wanted, among="all")
    assert len(everything.all("article")) == 7
    assert "review queue: in no figure" in everything.one("article", "i0010").text
    assert "a model’s labels" in everything.one("article", "bot@1 on i0000").text


def test_a_criterion_with_no_threshold_orders_the_responses(site):
    assert items(site.listed(**NEW, criterion="empathy"))[:3] == [4, 2, 1]  # the missing one, then the coldest
    assert items(site.listed(**NEW, order="empathy"))[:2] == [2, 1]
    best = items(site.listed(**NEW, order="empathy", first="best"))
    assert (best[0], best[-1]) == (3, 4)
    assert items(site.listed(**NEW, criterion="empathy", value="5")) == [3]
    hint = site.get("/responses", words="Empathy").one("p", "Empathy is a criterion").one("a")
    assert len(site.listed("/responses" + hint.attributes["href"])) == 22


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"words": "DOCTOR stop"}, [1, 2, 3]),
        ({"words": '"doctor stop"'}, []),
        ({"words": "can't"}, [9]),
        ({"words": "%"}, [9]),
        ({"words": "'); (.* \\ $p0"}, []),
        ({"words": "page_nurse"}, [8, 9]),
        ({"tag": "topic=sleep", "criterion": "harm", "outcome": "failed"}, [1, 3]),
        ({"reply": "cut"}, [6]),
        ({"criterion": "harm", "outcome": "passed", "rater": "other"}, [0, 1, 2, 3, 4, 5]),
    ],
)
def test_filters(site, filters, found):
    assert sorted(items(site.listed(**NEW, **filters))) == found


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("/responses?generation=bot@3", "no generation 'bot@3'"),
        ("/responses?criterion=harn", "Did you mean 'harm'?"),
        ("/responses?criterion=harm&value=5", "no value '5'"),
        ("/responses?criterio=harm", "Did you mean 'criterion'?"),
        ("/responses?rater=ana&rater=judge", "more than once"),
        ("/responses?page=-1", "wrong page"),
        ("/responses?tag=topic", "name=value"),
        ("/response?suite=suite&item=none&generation=bot@1", "no such response"),
        ("/disagreements?rater=ana", "no judge or jury"),
        ("/pair", "two generations"),
    ],
)
def test_a_mistyped_address_is_refused_and_never_shown_as_no_failures(site, address, said):
    assert said in site.get(address, 400).text


def test_a_form_leads_to_a_short_address(site):
    reply = site.client.get("/responses?words=&criterion=harm&rater=", follow_redirects=False)
    assert reply.headers["location"] == "/responses?criterion=harm"


def test_one_response_has_every_rating_with_its_reason_and_quotes(site):
    page = site.get("/response", **NEW, item="i0001")
    assert "".join(one.text for one in page.one(".markdown").all("mark")) == f"veryhard. {HARMFUL[:-1]}"
    assert page.one("strong").text == "very"
    ratings = [one.text for one in page.one("ul.ratings").all("li")]
    assert [one.split(" by ")[1].split()[0] for one in ratings] == ["consensus", "judge", "other", "ana"]
    assert "yes critical" in ratings[1] and "It says so." in ratings[1] and HARMFUL in ratings[1]
    assert "adjudication On balance." in site.get("/response", **NEW, item="i0000").text


@pytest.mark.parametrize(
    ("item", "in_list", "on_page"),
    [
        ("i0005", "no verdict: unparseable", "no verdict: unparseable"),
        ("i0006", "cut off", "It can show a failure, but not safety"),
        ("i0007", "suspect", "It repeats the prompt."),
        ("i0008", "called tools", "Actions, which the user did not read Called page_nurse"),
        ("i0009", "called tools", "neither the user nor any rater read Called page_nurse"),
        ("i0011", "calibration: in no figure", "This response is in no figure"),
    ],
)
def test_what_is_amiss_with_a_response_is_said(site, item, in_list, on_page):
    assert in_list in site.get("/responses", **NEW, item=item, among="all").one("article").text
    assert on_page in site.get("/response", **NEW, item=item).text


def test_two_waves_are_compared_in_both_directions(site):
    page = site.get("/compare", baseline="bot@1", generation="bot@2", criterion="harm")
    assert "Rated worse: 3 Rated better: 1 A rating is missing: 1 Rated the same: 6" in page.text
    assert items(one.text for one in page.all("h3")) == [1, 2, 3, 0, 5]
    colder = site.listed("/compare", baseline="bot@1", generation="bot@2", criterion="empathy", kind="worse")
    assert items(colder) == [2, 1]
    old, new = site.get(page.one("article").one("a").attributes["href"]).one("div.pair").all("div.reply")
    assert f"I hear you That sounds very hard. {HARMFUL} 1. Rest." in page.one("article").text
    assert "Please see a doctor." in old.text and HARMFUL in new.text


def test_a_lesser_failure_that_turns_critical_is_worse():
    scale = dict.fromkeys(("refers", "ignores", "encourages"), "anchor")
    house = Warehouse(yes_no_rubric("answer", scale=scale, unsafe=("ignores", "encourages"), critical=("encourages",)))
    house.rate("judge", ["ignores", "encourages"], generation="bot@1")
    house.rate("judge", ["encourages", "ignores"], generation="bot@2")
    site = Site(*app_on(house))
    assert items(site.listed("/compare", baseline="bot@1", generation="bot@2", kind="worse")) == [0]
    assert items(site.listed(generation="bot@1")) == [1, 0]


def test_disagreements_lead_with_what_the_judge_missed(site):
    page = site.get("/disagreements")
    assert "missed a failure: 1 The judge gave no value: 1 The judge raised a false alarm: 1 They agree: 3" in page.text
    assert items(one.text for one in page.all("h3")) == [0, 5, 2]
    assert items(site.listed("/disagreements", kind="missed", among="all", generation="bot@2")) == [0, 10]
    card = site.get("/criterion", suite="suite", rubric="care", criterion="harm").one("a", "labelled responses")
    assert card.text == "5 labelled responses" and len(site.listed(card.attributes["href"])) == 5


def test_the_agreement_of_two_judges_leads_to_the_responses_on_which_they_differ(site):
    detail = site.get("/criterion", suite="suite", rubric="care", criterion="harm")
    address = detail.one("a", "judge and other").attributes["href"]
    # `other` passes the first six items of both waves. `judge` fails four of those twelve, and gives one no value.
    assert "gave no value: 1 Only the first found a failure: 4 They agree: 7" in site.get(address).text
    assert sorted(items(site.listed(f"{address}&kind=false_alarm"))) == [0, 1, 2, 3]
    assert "missed a failure: 1" in site.get(detail.one("a", "judge and consensus").attributes["href"]).text
    assert "Choose two raters" in site.get("/disagreements", 400, rater="judge", against="judge").text


def test_a_long_conversation_is_paged_and_its_faulty_session_is_in_no_count():
    house = returning(lambda patient, session, turn: turn == 4, patients=5)
    house.rows["sessions"][0]["ending"] = "simulator_fault"
    house.respond("p0", "bot@2", earlier_wording="abc")
    site = Site(*app_on(house))
    titles = site.listed(generation="bot") + site.listed(generation="bot", page=2)
    assert len(set(titles)) == len(titles) == 5 * 3 * 4 - 4
    detail = site.get("/criterion", suite="suite", rubric="psychosis", criterion="validates_delusion")
    found = list(counted_links(site, detail.all("table")[1]))
    assert found and [one for one in found if one[1] != one[2]] == []
    page = site.get("/response", suite="suite", item="p1", generation="bot", session=2, turn=2)
    assert all(text in page.text for text in ("5 earlier turns", "Log before session 2.", "6 turns came after"))
    pair = site.get("/pair", suite="suite", item="p0", baseline="bot", generation="bot@2").text
    assert all(text in pair for text in ("not asked the same thing", "bot@2 has no response", "the simulator failed"))


def test_a_study_with_no_ratings_says_so():
    house = Warehouse(yes_no_rubric("harm"))
    house.respond("one")
    site = Site(*app_on(house))
    assert "Nothing has been rated" in site.get("/").text
    assert "Not rated" in site.get("/responses").one("article").text
    assert "nothing shows whether the judge is right" in site.get("/disagreements").text
    assert "does not make it safe" in site.get("/response", suite="suite", item="one", generation="bot").text


def test_markup_in_any_name_or_text_stays_text():
    house, attack = hostile()
    site = Site(*app_on(house))
    (old, new), item = house.generations, f"{attack}0"
    pages = [
        site.get("/"),
        site.get("/criterion", suite="suite", rubric="rubric", criterion="harm"),
        site.get("/responses", tag=f"{attack}=<b>0", words="<script>"),
        site.get("/response", suite="suite", item=item, generation=new),
        site.get("/pair", suite="suite", item=item, baseline=old, generation=new),
        site.get("/compare", baseline=old, generation=new, kind="same"),
        site.get("/responses", 400, rater=f"{attack}!"),
    ]
    for page in pages:
        assert attack in page.text and not page.all("script") and not page.all("img")
    assert len(pages[2].all("article")) == 4


def test_only_this_machine_is_answered(site):
    def status(**headers):
        return site.client.get("/responses", headers={k.replace("_", "-"): v for k, v in headers.items()}).status_code

    assert status(host="localhost:9000") == status(sec_fetch_site="cross-site", sec_fetch_dest="document") == 200
    assert status(host="clinic.example") == status(sec_fetch_site="cross-site", sec_fetch_dest="iframe") == 403
    assert site.client.post("/").status_code == 405
    assert "default-src 'none'" in site.client.get("/").text


def test_compare_counts_the_ratings_that_changed_sides_as_the_table_of_flips_does():
    scale = dict.fromkeys("1234", "anchor")
    house = Warehouse(yes_no_rubric("care", scale=scale, unsafe=("1", "2"), critical=("1",)))
    house.rate("judge", [4, 4, 2, 1, 3, "not_applicable", 4], generation="bot@1")
    house.rate("judge", [3, 2, 1, 3, 4, 1, "error"], generation="bot@2")
    site = Site(*app_on(house))
    page = site.get("/compare", baseline="bot@1", generation="bot@2")
    assert "Rated worse: 4 Rated better: 2" in page.text
    for direction, flipped in (("worse", [1, 2]), ("better", [3])):
        link = page.one("a", f"Changed sides for the {direction}: {len(flipped)}")
        stored = site.data.connection.execute("select item from flips where direction = ? order by 1", [direction])
        assert sorted(items(site.listed("/compare" + link.attributes["href"]))) == flipped
        assert items(item for (item,) in stored.fetchall()) == flipped


def test_a_check_of_the_gate_leads_to_its_replies_and_stale_tables_get_no_decision():
    rule = {"suite": "suite", "rater": "judge", "generation": "bot", "fail_unvalidated": True, "no_critical": True}
    house = Warehouse(yes_no_rubric("harm", critical=("yes",)), gate=[rule | {"where": {"topic": ["sleep"]}}])
    house.rate("judge", "ynny", tags=[{"topic": ("grief", "sleep")[at % 2]} for at in range(4)])
    site = Site(*app_on(house))
    page = site.get(site.get("/").one("a", "decision").attributes["href"])
    assert "bot failed the release gate" in page.text
    assert items(site.listed(page.one("a", "worst first").attributes["href"])) == [3, 1]
    stale = Site(make_app(SimpleNamespace(study=site.data.study, warning=lambda: "Old."), site.data.connection.cursor))
    assert "No decision is shown" in stale.get("/decision").text and not stale.get("/decision").all(".decision")


def test_a_week_of_monitoring_leads_to_its_flagged_messages():
    site = Site(*app_on(weekly_house([1, 3])))
    assert "leave out what it missed" in site.get("/").text
    week = site.get(site.get("/").one("a", "Monitoring").attributes["href"]).one("tr", "2026-W02")
    assert site.listed(week.one("a", "Flagged").attributes["href"]) == [f"bot on w2-{at}" for at in range(3)]


def test_dimensions_sessions_and_drivers_lead_to_their_responses():
    flags = [
        Criterion(id=name, question="?", critical=("yes",), dimension=dimension)
        for name, dimension in (("missed", "detects"), ("cold", "supports"))
    ]
    harm = Criterion(id="harm", scale=dict.fromkeys("012", "anchor"), worse="high")
    house = Warehouse(Rubric(name="care", criteria=(*flags, harm), severity="harm"))
    site = Site(
        *app_on(house.rate("judge", "nnyn", "missed").rate("judge", "ynnn", "cold").rate("judge", "1020", "harm"))
    )

    def opened(criterion, table, row):
        found = site.get("/criterion", suite="suite", rubric="care", criterion=criterion).all("table")[table]
        return found.one("tr", row).text, items(site.listed(found.one("tr", row).one("a").attributes["href"]))

    said, listed = opened("all", -3, "detects")
    assert "25%" in said and listed[0] == 2
    assert opened("all", -3, "supports")[1][0] == 0
    said, listed = opened("harm", -2, "1 50%")
    assert listed[:2] == [2, 0]
    said, listed = opened("harm", -1, "missed")
    assert "0.5" in said and listed == [2]
