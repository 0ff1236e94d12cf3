"""From a scenario to results and verdicts, each computed when it is first asked for."""
