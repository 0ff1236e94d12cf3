"""A search's part of the JSON."""

from functools import partial

from sodesk.core.numbers import Estimate
from sodesk.core.searches.advice import Advice
from sodesk.results.figures import Figures, NoFigure, OnlyBounded
from sodesk.results.searches.search import SearchAnalysis, analyse_search
from sodesk.scenario.models import Scenario


def figures(scenario: Scenario, name: str, trials: tuple[int, ...]) -> Figures:
    analysis = analyse_search(scenario, name)
    parts: Figures = {}
    if not analysis.compiled.must_look or analysis.policies.search.may_stop:
        parts["blind"] = partial(_blind, analysis)
    parts |= {
        "next": partial(_first_candidate, analysis),
        "myopic": lambda: analysis.policies.by_rule()._asdict(),
        "optimal": partial(_optimal_from_start, analysis),
    }
    if analysis.compiled.revealed:
        parts["now"] = lambda: {
            "best": analysis.leaders,
            "value": analysis.lead,
            "optimal": partial(_optimal_from_now, analysis),
        }
    return parts


def _blind(analysis: SearchAnalysis) -> Estimate:
    blind = analysis.policies.blind
    assert blind is not None
    return blind.best


def _first_candidate(analysis: SearchAnalysis) -> Figures:
    turn = analysis.policies.rule().turn({})
    if turn.candidate is None:
        raise NoFigure("no alternative but the leader has anything to reveal")
    label = analysis.labels[turn.candidate]
    return {"label": label} if turn.leader is None else {"label": label, "evpi": turn.gain}


def _optimal_from_start(analysis: SearchAnalysis) -> Figures:
    policies = analysis.policies
    if policies.is_too_big:
        raise OnlyBounded("the best policy is too big to compute; its net is", policies.net_bounds)
    return _policy(analysis, policies.advice)


def _optimal_from_now(analysis: SearchAnalysis) -> Figures:
    if analysis.advice.ceiling is not None:
        raise NoFigure("the best policy from here on is too big to compute")
    return _policy(analysis, analysis.advice)


def _policy(analysis: SearchAnalysis, advice: Advice) -> Figures:
    outlook = analysis.policies.signed(advice.outlook)
    return {**outlook._asdict(), "next": [analysis.labels[i] for i in advice.first_looks]}
