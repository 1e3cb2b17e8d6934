"""Corrects the base price by how far off it was for nearby, similar homes (nearest-neighbour kriging).

What "nearby" and "similar" mean is learned, by predicting each price from the others. Three kernels are added.
They start as the same street, the same kind of home in the district, and the same home seen again.
"""

from dataclasses import dataclass

import numpy as np

from listings.valuation.model.records import Array

NEIGHBOURS = 60
NEIGHBOURS_WHILE_LEARNING = 40
BATCH = 160
STEPS = 200
TAIL = 2.5
"""Degrees of freedom of the errors' Student distribution, which keeps odd prices from steering the kernels."""
STARTING_POINTS = ((2.0, 0.03), (0.3, 0.1), (0.5, 0.5))
"""Per kernel, how fast likeness falls with distance and with a difference in any column."""


@dataclass(frozen=True)
class Kernels:
    rates: Array
    """A row per kernel and a column per dimension; the first three dimensions are the position."""
    variances: Array
    """One per kernel, and last the noise."""

    def most_alike(self, points: Array, known: Array, candidates: Array, allowed: Array) -> Array:
        """For each point, those of its candidates that share most with it, best first."""
        squares = (known[candidates] - points[:, None]) ** 2
        likeness = np.exp(-np.sqrt(squares @ self.rates.T**2)) @ self.variances[:-1]
        best = np.argsort(np.where(allowed, -likeness, 1), axis=1)[:, : min(NEIGHBOURS, candidates.shape[1] - 1)]
        return np.take_along_axis(candidates, best, axis=1)

    def predict(self, points: Array, blur: Array, neighbours: Array, errors: Array) -> tuple[Array, Array]:
        """The expected error at each point and its variance. `blur` is the variance of the point's own values."""
        matrix, *_ = self.between(points, neighbours, blur)
        weights = np.linalg.solve(matrix[:, 1:, 1:], matrix[:, 1:, :1])[..., 0]
        return (weights * errors).sum(1), matrix[:, 0, 0] - (weights * matrix[:, 0, 1:]).sum(1)

    def between(self, points: Array, neighbours: Array, blur: Array) -> tuple[Array, Array, Array, Array]:
        """Covariances among each point (first) and its neighbours, with the parts that they are made of."""
        offsets = np.concatenate([np.zeros_like(points[:, None]), neighbours - points[:, None]], axis=1)
        scaled = offsets * self.rates[:, None, None]
        lengths = np.einsum("kbnd,kbnd->kbn", scaled, scaled)
        squares = lengths[..., None] + lengths[..., None, :] - 2 * scaled @ scaled.swapaxes(-1, -2)
        vague = (self.rates**2 @ blur.T)[..., None]
        squares[:, :, 0, 1:] += vague
        squares[:, :, 1:, 0] += vague
        distances = np.sqrt(np.maximum(squares, 0) + 1e-4)
        parts = np.exp(-distances) * self.variances[:-1, None, None, None]
        noise = self.variances[-1] * np.eye(offsets.shape[1], dtype=parts.dtype)
        return parts.sum(0) + noise, parts, distances, scaled

    def loss(self, points: Array, targets: Array, neighbours: Array, errors: Array) -> tuple[float, Array]:
        """The mean negative log-likelihood of the targets, and its gradient in the logarithms of the parameters."""
        matrix, parts, distances, scaled = self.between(points, neighbours, np.zeros_like(points))
        solved = np.linalg.solve(matrix[:, 1:, 1:], np.stack([matrix[:, 0, 1:], errors], axis=2))
        weights = solved[..., 0]
        miss = targets - (weights * errors).sum(1)
        variance = matrix[:, 0, 0] - (weights * matrix[:, 0, 1:]).sum(1)
        loss = 0.5 * np.log(variance) + (TAIL + 1) / 2 * np.log1p(miss**2 / (TAIL * variance))

        # With u = (1, -weights), a change dK moves the variance by u'dK u and the mean by u'dK (0, K⁻¹errors).
        pull = (TAIL + 1) * miss / (TAIL * variance + miss**2)
        u = np.insert(-weights, 0, 1, axis=1)
        v = ((1 - pull * miss) / (2 * variance))[:, None] * u - pull[:, None] * np.insert(solved[..., 1], 0, 0, axis=1)
        by_entry = u[:, :, None] * v[:, None]
        by_part = (by_entry + by_entry.swapaxes(1, 2)) * parts
        by_square = by_part / distances
        by_rate = (scaled * (by_square @ scaled - by_square.sum(-1)[..., None] * scaled)).sum((1, 2))
        gradient = np.r_[by_rate.ravel(), by_part.sum((1, 2, 3)) / 2, self.variances[-1] * (u * v).sum()]
        return float(loss.mean()), gradient / len(points)

    @classmethod
    def of(cls, logarithms: Array) -> "Kernels":
        values = np.exp(logarithms)
        count = len(STARTING_POINTS)
        return cls(values[: -count - 1].reshape(count, -1), values[-count - 1 :])

    @classmethod
    def fit(cls, points: Array, errors: Array, candidates: Array, allowed: Array) -> "Kernels":
        """Adam on leave-one-out likelihood, held near the starting points where there are few prices."""
        rates = [[distance] * 3 + [column] * (points.shape[1] - 3) for distance, column in STARTING_POINTS]
        start = np.log(np.r_[np.ravel(rates), [0.27, 0.27, 0.27, 0.22]]).astype(np.float32)
        logarithms, speed, energy = start.copy(), np.zeros_like(start), np.zeros_like(start)
        random = np.random.default_rng(0)
        steps = min(STEPS, len(points) // 20)
        for step in range(1, steps + 1):
            kernels = cls.of(logarithms)
            rows = random.integers(len(points), size=BATCH)
            alike = kernels.most_alike(points[rows], points, candidates[rows], allowed[rows])
            alike = alike[:, :NEIGHBOURS_WHILE_LEARNING]
            gradient = kernels.loss(points[rows], errors[rows], points[alike], errors[alike])[1]
            gradient += (logarithms - start) / len(points)
            speed += 0.1 * (gradient - speed)
            energy += 0.01 * (gradient**2 - energy)
            stride = 0.1 * (1 - 0.7 * step / steps)
            logarithms -= stride * speed / (1 - 0.9**step) / (np.sqrt(energy / (1 - 0.99**step)) + 1e-8)
            logarithms = np.clip(logarithms, start - 4, start + 4)
        return cls.of(logarithms)
