import pytest
from docutils import nodes
from ledger import errata


def claim(name, statement, verdict="repaired", erratum="Wrong."):
    steps = [{"kind": "counterexample", "text": "A coin.", "observed": 2, "claimed": 1}]
    return {
        "id": name,
        "covers": [statement],
        "verdict": verdict,
        "erratum": erratum,
        "steps": steps,
    }


def rows(claims):
    table = errata.table(claims, lambda claim: nodes.Text(claim["id"]))
    return [[cell.astext() for cell in row] for row in next(table.findall(nodes.tbody))]


def test_rows_follow_the_sources_and_not_the_book():
    names = ["paper Theorem 5", "thesis (4.62)", "thesis Definition 4.12", "thesis (2.11)"]
    places = [row[0] for row in rows([claim(name, name) for name in names])]
    assert places == [
        "(2.11)\n\nthesis, section 2.1.1",
        "Definition 4.12\n\nthesis, section 4.4.2",
        "(4.62)\n\nthesis, section 4.4.2",
        "Theorem 5\n\npaper, section 3.4",
    ]


def test_a_refutation_and_its_repair_share_a_row():
    statement = "thesis Proposition 5.3"
    claims = [claim("mended", statement), claim("broken", statement, "refuted", "False.")]
    [(_, fault, links)] = rows([*claims, claim("fine", statement, "as printed", "")])
    assert fault.startswith("False.\n\nWrong.") and "A coin. Found 2, where at most 1" in fault
    assert links == "broken (refuted)\n\nmended (repaired)"


@pytest.mark.parametrize(("statement", "lost"), [("thesis (2.11)", 0), ("thesis (2.10)", 1)])
def test_an_erratum_that_the_table_would_lose_is_reported(statement, lost):
    assert len(list(errata.problems([claim("one", statement)]))) == lost
