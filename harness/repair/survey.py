"""Diagnoses every store of a source, and words the result."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from harness.errors import BadInput
from harness.repair.cache import CACHE
from harness.repair.costs import PRICES_DATE, cost
from harness.repair.diagnosis import Diagnosis, diagnose
from harness.repair.forecast import read_contents
from harness.repair.providers import Provider
from harness.repair.settings import Model, configured_model
from harness.repair.sources import Source, Store


@dataclass
class Finding:
    store: Store
    diagnosis: Diagnosis | None = None
    refused: str | None = None
    """Why there is no diagnosis."""
    settings_unreadable: bool = False
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Estimate:
    tokens: int
    dollars: float | None
    rollback_dollars: float | None


def examine(
    source: Source, store: Store, new_model: Model | None, endpoint_for: Callable[[Model], Provider] | None
) -> Finding:
    """`new_model` stands in for the settings."""
    finding = Finding(store)
    model = new_model or _model_in_settings(source, finding)
    try:
        contents = read_contents(store.files())
    except BadInput as refusal:
        finding.refused = str(refusal)
        return finding
    asked = model or contents.model
    finding.diagnosis = diagnose(
        contents, model, source.home, endpoint_for(asked) if endpoint_for and asked else None
    )
    if finding.diagnosis.action == "load" and not endpoint_for:
        finding.notes.append("The files cannot show a change of endpoint; --probe or --api-base checks that.")
    if finding.diagnosis.action == "re-embed" and not finding.diagnosis.sampled:
        finding.notes.append(
            f"If this name was ever used with other kwargs or endpoints, delete {CACHE} first."
        )
    return finding


def _model_in_settings(source: Source, finding: Finding) -> Model | None:
    try:
        model, overall = configured_model(source.home, finding.store.name), configured_model(source.home)
    except BadInput as error:
        finding.settings_unreadable = True
        finding.notes.append(f"{error}, so the forecast assumes that the recorded model is still in use.")
        return None
    if model is None:
        finding.notes.append(
            "No settings were found, so the forecast assumes that the recorded model is in use."
        )
    elif overall and str(overall) != str(model):
        finding.notes.append(
            f"The forecast is for a chat. The memory dashboard opens this store with {overall}, "
            "and Agent Zero re-embeds it each time that the model flips."
        )
    return model


@dataclass(frozen=True)
class Survey:
    findings: list[Finding]
    new_model: Model | None
    price: float | None

    @property
    def status(self) -> int:
        if any(finding.refused for finding in self.findings):
            return 2
        if any(diagnosis.in_trouble for diagnosis in self._diagnoses()):
            return 1
        return 2 if any(finding.settings_unreadable for finding in self.findings) else 0

    def as_data(self) -> dict[str, Any]:
        stores = [
            {
                "name": finding.store.name,
                "folder": str(finding.store.folder),
                "refused": finding.refused,
                # Settings can hold a key among their kwargs.
                **(asdict(finding.diagnosis, dict_factory=_without_kwargs) if finding.diagnosis else {}),
                "notes": finding.notes,
                "estimate": _data(self._estimate([finding.diagnosis]) if finding.diagnosis else None),
            }
            for finding in self.findings
        ]
        return {"format": 1, "stores": stores, "estimate": _data(self._estimate(self._diagnoses()))}

    def lines(self) -> Iterator[str]:
        for finding in self.findings:
            folder = finding.store.folder
            yield f"{finding.store.name} ({folder})" if folder.parts else finding.store.name
            rows = self._rows(finding.diagnosis) if finding.diagnosis else [("Refused", finding.refused)]
            for label, value in [*rows, *(("Note", note) for note in finding.notes)]:
                if value:
                    yield f"  {label:<12}{value}"
            yield ""
        if total := self._estimate(self._diagnoses()):
            basis = f"prices of {PRICES_DATE}" if self.price is None else f"${self.price:g} a million tokens"
            yield f"Embedding all with {self.new_model}: {_in_words(total)} (4 characters a token, {basis})."
            again = "" if total.rollback_dollars is None else f": {_dollars(total.rollback_dollars)}"
            yield f"A rollback pays again, unless you restore a backup{again}."
        troubled = sum(diagnosis.in_trouble for diagnosis in self._diagnoses())
        unread = len(self.findings) - len(self._diagnoses())
        yield f"Stores in trouble: {troubled} of {len(self.findings)}" + (
            f"; not read: {unread}." if unread else "."
        )

    def _rows(self, found: Diagnosis) -> list[tuple[str, str | None]]:
        areas = ", ".join(f"{area or 'no area'} {count:,}" for area, count in found.areas.items())
        lined_up = {True: ", in line with the documents", False: ", out of line with the documents", None: ""}
        index = (
            "missing or damaged"
            if found.vectors is None
            else f"{found.vectors:,} vectors of width {found.width}"
        )
        documents = "missing or damaged" if found.documents is None else f"{found.documents:,}"
        sampled, estimate = found.sampled, self._estimate([found])
        return [
            ("Recorded", str(found.recorded_model or "no model")),
            ("Configured", str(found.configured_model or "")),
            ("Documents", f"{documents} ({areas})" if areas else documents),
            ("Index", index + lined_up[found.lined_up]),
            ("Hash", found.hash),
            *(("Damage", damage) for damage in found.damage),
            (
                "Endpoint",
                f"{sampled.size - sampled.differing} of {sampled.size} sampled vectors match"
                if sampled
                else None,
            ),
            ("Cost", _in_words(estimate) if estimate else None),
            ("Next start", f"Agent Zero {found.next_start}"),
            ("Remedy", found.remedy),
        ]

    def _diagnoses(self) -> list[Diagnosis]:
        return [finding.diagnosis for finding in self.findings if finding.diagnosis]

    def _estimate(self, diagnoses: list[Diagnosis]) -> Estimate | None:
        if self.new_model is None:
            return None
        tokens = sum(each.tokens for each in diagnoses)
        back = [cost(each.tokens, each.recorded_model) if each.recorded_model else None for each in diagnoses]
        rollback = None if None in back else sum(filter(None, back))
        return Estimate(tokens, cost(tokens, self.new_model, self.price), rollback)


def _without_kwargs(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in fields if name != "kwargs"}


def _data(estimate: Estimate | None) -> dict[str, Any] | None:
    return asdict(estimate) if estimate else None


def _in_words(estimate: Estimate) -> str:
    price = "at an unknown price (give --price)" if estimate.dollars is None else _dollars(estimate.dollars)
    return f"about {estimate.tokens:,} tokens, {price}"


def _dollars(amount: float) -> str:
    return "under $0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"
