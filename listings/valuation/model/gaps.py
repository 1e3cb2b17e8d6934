"""Fills in what is unknown about a home from its neighbours and from what is known, and says how unsure that is."""

from dataclasses import dataclass

import numpy as np

from listings.valuation.model.records import Array

USUALLY_KNOWN = 0.9


@dataclass(frozen=True)
class GapFiller:
    """Treats a home's departures from its neighbours' mean as jointly normal."""

    covariance: Array
    usually_known: Array
    """Per column. The models have seen the others missing often enough to learn what that means."""

    @classmethod
    def fit(cls, values: Array, local_means: Array) -> "GapFiller":
        departures = np.nan_to_num(values - local_means)
        covariance = departures.T @ departures / len(values)
        steadied = covariance + np.eye(len(covariance)) * (0.01 + len(covariance) / len(values))
        return cls(steadied, (~np.isnan(values)).mean(axis=0) >= USUALLY_KNOWN)

    def fill(self, values: Array, local_means: Array, slopes: Array | None = None) -> tuple[Array, Array, Array]:
        """The filled values, the variance of each, and the variance that they add to a price with these slopes."""
        filled, variances, doubt = values.copy(), np.zeros_like(values), np.zeros(len(values))
        rows_by_gaps: dict[bytes, list[int]] = {}
        missing = np.isnan(values)
        for row in np.flatnonzero(missing.any(axis=1)):
            rows_by_gaps.setdefault(missing[row].tobytes(), []).append(int(row))
        for rows in rows_by_gaps.values():
            gaps, known = missing[rows[0]], ~missing[rows[0]]
            link = self.covariance[np.ix_(known, gaps)]
            weights = np.linalg.solve(self.covariance[np.ix_(known, known)], link)
            departures = (values[rows] - local_means[rows])[:, known]
            filled[np.ix_(rows, gaps)] = local_means[np.ix_(rows, gaps)] + departures @ weights

            unusual = self.usually_known[gaps]
            remaining = (self.covariance[np.ix_(gaps, gaps)] - link.T @ weights) * np.outer(unusual, unusual)
            variances[np.ix_(rows, gaps)] = np.diag(remaining)
            if slopes is not None:
                doubt[rows] = slopes[gaps] @ remaining @ slopes[gaps]
        return filled, variances, doubt
