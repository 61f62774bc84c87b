"""A claim's record as text and as an HTML table."""

from html import escape
from typing import Any


def findings(step: dict[str, Any]) -> str:
    """Say in a line what a step found."""
    if step["kind"] == "counterexample":
        return f"Found {step['observed']:.4g}, where at most {step['claimed']:.4g} is claimed."
    if step["kind"] != "numeric":
        return f"Checked for {step['size']} only." if "size" in step else ""
    cases = f" over {step['cases']:,} values" if step["cases"] > 1 else ""
    if "error" in step:
        found = f"Relative error {step['error']:.1g}{cases}"
    elif "interval" in step:
        low, high = step["interval"]
        found = f"Ratio {low:.3f} to {high:.3f} (99.9% interval){cases}"
    else:
        found = f"{'Largest ratio' if cases else 'Ratio'} {step['ratio']:.3g}{cases}"
    return f"{found}. Control rejected: {step['control']}."


def text(record: dict[str, Any]) -> str:
    lines = [f"  {step['kind']}: {step['text']} {findings(step)}" for step in record["steps"]]
    return "\n".join([f"{record['id']} ({record['verdict']})", *map(str.rstrip, lines)])


def html(record: dict[str, Any]) -> str:
    left = 'style="text-align: left"'
    rows = []
    for step in record["steps"]:
        found = f"<br><small>{escape(findings(step))}</small>" if findings(step) else ""
        rows.append(
            f'<tr><th scope="row" {left}>{step["kind"]}</th>'
            f"<td {left}>{escape(step['text'])}{found}</td></tr>"
        )
    # A statement of our own has no source to name, and its verdict says so.
    sources = [name for name in record["covers"] if not name.startswith("new: ")]
    status = "; ".join(filter(None, [", ".join(sources), record["verdict"]]))
    caption = f"<caption {left}><b>Check: {record['id']}</b> ({escape(status)})</caption>"
    table = f'<table class="sclib-claim" id="check-{record["id"]}">'
    return f"{table}{caption}<tbody>{''.join(rows)}</tbody></table>"
