"""What the solved notebook must show. This runs as its last cell."""

# Every dual is certified, and the impostor is not, although it separates the classes.
gaps = [gap_hard, *gaps_kernel, *gaps_odd]
gaps += [gap for _, gap in soft_fits.values()] + [fit["gap"] for fit in weighted_fits]
assert np.abs(gaps).max() < 1e-4
assert 0.5 < gap_equal < 1
w_hard, w_equal = (primal_weights(a, X_hard, y_hard) for a in (alpha_hard, alpha_equal))
assert 0 < (X_hard @ w_equal * y_hard).min() < 1 and w_equal @ w_equal < w_hard @ w_hard

# A larger C gives a narrower street with fewer support vectors.
lengths = [np.linalg.norm(primal_weights(a, X_soft, y_soft)) for a, _ in soft_fits.values()]
counts = [is_support(a).sum() for a, _ in soft_fits.values()]
assert (np.diff(lengths) > 0).all() and (np.diff(counts) < 0).all()

# Examples beyond the street have no multiplier, and deleting them leaves w alone.
assert set(place) == {-1, 0, 1} and stay.sum() < 40
assert np.allclose(alpha_soft[place == 1], 0, atol=1e-6)
assert np.allclose(alpha_soft[place == -1], 0.2, atol=1e-6)
assert np.linalg.norm(w_all - w_few) < 1e-6

# Weights trade false alarms for faults caught, agree with SVC, and act like repeated rows.
assert weighted_fits[1]["caught"] > weighted_fits[0]["caught"] + 0.2
assert weighted_fits[1]["alarms"] > 3 * weighted_fits[0]["alarms"]
assert max(fit["distance"] for fit in weighted_fits) < 1e-3
copies = np.where(y_rare > 0, 3, 1)
X_copied, y_copied = X_rare.repeat(copies, axis=0), y_rare.repeat(copies)
assert np.allclose(
    primal_weights(weighted_dual(X_rare @ X_rare.T, y_rare, 0.5, copies), X_rare, y_rare),
    primal_weights(solve_ordinary(X_copied @ X_copied.T, y_copied, 0.5), X_copied, y_copied),
    atol=1e-5,
)

# Squared slack needs no sign constraint, and lets the mislabelled example push far beyond C.
assert np.allclose(primal_values, bounds_squared[0], rtol=1e-6)
assert alpha_squared[-1] > 2 * C_odd and alpha_hinge.max() < C_odd + 1e-6
assert turns[0] < 10 and turns[1] > 30
assert is_support(alpha_squared).sum() > 2 * is_support(alpha_hinge).sum()

# The identity and the bound hold, and the designed instance reaches the bound at C = 0.1 alone.
assert np.isclose(*identity_sides, rtol=1e-5)
assert all((path[0] <= path[1] * (1 + 1e-5)).all() for path in paths.values())
assert np.allclose(Cs[np.isclose(*paths["your instance for C = 0.1"], rtol=1e-4)].item(), 0.1)

# Coordinate ascent reaches Clarabel's optimum. The dual never falls; the primal sometimes rises.
for history, second_opinion in climbs.values():
    assert np.allclose(history[-1], second_opinion, rtol=1e-5)
    assert np.diff(history[:, 0]).min() > -1e-12 and np.diff(history[:, 1]).max() > 1e-12
assert len(climbs["1,000 digits"][0]) <= 100 and len(climbs["20 far points"][0]) > 1000

# The disc has no linear hard margin, and the solver says so. It also names each misuse.
refused = np.testing.assert_raises_regex
refused(ValueError, "no minimum", hard_dual, linear_kernel(X_disc, X_disc), y_disc)
refused(ValueError, "symmetric", solve_qp, y_hard * K_hard, -1, lb=0)
refused(ValueError, "semidefinite", solve_qp, -K_hard, 1, lb=0)
refused(ValueError, "40 columns", solve_qp, K_hard, -1, lb=0, A=y_hard[:, None])
refused(ValueError, "needs 1", solve_qp, K_hard, -1, lb=0, A=y_hard, b=np.zeros(40))
