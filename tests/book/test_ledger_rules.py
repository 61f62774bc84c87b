import pytest
from docutils import nodes
from ledger import pages, rules


def claim(name, **changes):
    record = {"id": name, "page": "07-a", "verdict": "new", "covers": [], "uses": [], "bounds": []}
    return record | {"steps": [{"kind": "symbolic"}]} | changes


REFUTED_BOUND = claim("x", verdict="refuted", uses=["base"], bounds=["M.mr"])


def problems(*extra, boxes=(), due=(), bounds=()):
    base = claim("base", covers=["(1)"], uses=["tool"], bounds=["M.hc"])
    claims = [claim("tool", page="04-t"), base, *extra]
    boxes, due = {"base": "07-a", **dict(boxes)}, {"(1)": "07-a", "(9)": None, **dict(due)}
    return list(rules.problems(claims, boxes, due, ["M.hc", *bounds]))


def test_a_sound_book_has_no_problem():
    assert problems(claim("next", uses=["base"])) == []


@pytest.mark.parametrize(
    ("found", "message"),
    [
        (problems(boxes={"lonely": "07-a"}), "box lonely"),
        (problems(boxes={"base": "08-b"}), "box base in 08-b"),
        (problems(claim("base")), "shown 2 times"),
        (problems(claim("talk", steps=[{"kind": "argued"}, {"kind": "cited"}])), "no machine"),
        (problems(claim("x", uses=["ghost"])), "unknown claim ghost"),
        (problems(claim("x", uses=["y"]), claim("y", verdict="refuted")), "refuted claim y"),
        (problems(claim("x", uses=["y"]), claim("y", uses=["x"])), "rest on each other"),
        (problems(claim("x", covers=["(2)"])), "unknown statement"),
        (problems(due={"(2)": "07-a"}), "no claim in 07-a covers (2)"),
        (problems(bounds=["M.mr"]), "M.mr has no claim"),
        (problems(REFUTED_BOUND, bounds=["M.mr"]), "M.mr"),
        (problems(claim("x", uses=["y"], bounds=["M.hc"]), claim("y")), "rests on no tool"),
    ],
)
def test_each_broken_rule_is_reported(found, message):
    assert len(found) == 1 and message in found[0]


def test_a_claim_rests_on_what_its_premises_rest_on():
    tool, aside = claim("tool", page="05-t"), claim("aside", page="06-t")
    middle, top = claim("middle", uses=["tool"]), claim("top", uses=["middle"])
    claims = [tool, aside, middle, top]
    assert rules.beneath(top, claims) == [tool, middle]
    assert rules.tools_beneath(top, claims) == [tool]


def test_the_ledger_lists_what_lies_beneath_a_bound():
    cited = [{"kind": "symbolic"}, {"kind": "cited", "text": "From a book."}]
    middle = claim("middle", uses=["tool"], steps=cited)
    claims = [claim("tool", page="04-t"), middle, claim("top", uses=["middle"], bounds=["M.hc"])]
    ledger = pages.ledger(claims, lambda _, text: nodes.Text(text), lambda claim: claim["id"])
    lines = "\n".join(node.astext() for node in ledger).splitlines()
    assert [line for line in lines if "beneath" in line] == [
        "Tools beneath it: tool",
        "Cited steps beneath it: middle",
    ]


def test_statements_fall_due_with_their_chapter():
    due = rules.statements_due(["book/index", "book/07-hc"])
    assert (due["thesis (4.16)"], due["thesis (4.36)"]) == ("book/07-hc", None)


def test_the_library_s_bounds_are_found():
    assert {"Analysis.mr", "Dictionary.subgaussian_bound"} <= set(rules.library_bounds())
    assert {"PCA.best", "PCA.spectral", "PCA.covariance_bound"} <= set(rules.library_bounds())
