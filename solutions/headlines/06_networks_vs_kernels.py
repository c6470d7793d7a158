"""Headline figures of the solved lesson. Runs as one more cell of the notebook."""

# One unit computes every gate but XOR and its negation, and separates only the first data set.
assert {row for row, feasible in one_unit.items() if not feasible} == {
    (-1, 1, 1, -1),
    (1, -1, -1, 1),
}
assert separable_sets == ["half-plane"]

# On correct code, one-sided differences are off by about 1e-6 and central ones by about 1e-10.
assert np.all((check_errors[0] > 1e-6) & (check_errors[0] < 1e-5))
assert np.all(check_errors[1] < 1e-9)

# Descent learns XOR from random starts, more surely with spare units, and never from equal ones.
assert 5 <= np.sum(xor_runs[2][:, -1] < 0.05) <= 18
assert np.all(xor_runs[8][:, -1] < 0.05)
assert all(min(xor_runs[width, value]) > 0.4 for width in (2, 8) for value in (0.0, 0.5))

# The SVM is certified by its duality gap, and agrees with scikit-learn's.
assert all(abs(gap) < 1e-4 and difference < 1e-2 for gap, difference in certificates)

# The polynomial kernel needs its constant, except at degree 1.
assert max(parabola_accuracy[2, 0], parabola_accuracy[3, 0]) < 0.85
assert min(parabola_accuracy[2, 1], parabola_accuracy[3, 1]) > 0.95
assert shift_effect < 1e-3

# Too wide a kernel underfits and too narrow a one memorises: (training, test, support vectors).
wide, middle, narrow = gamma_results.values()
assert narrow[0] == 1 > middle[0] > wide[0]
assert narrow[1] < wide[1] < 0.9 < 0.95 < middle[1]
assert middle[2] < wide[2] < 190 < narrow[2]

# The contest. Only large gaps are asserted.
assert len(accuracy) == 40
assert all(len(part[name][1]) == 200 for part in (TRAIN, TEST) for name in NAMES)
leader = {name: max(accuracy[name, model] for model in CONTESTANTS) for name in NAMES}
assert all(
    accuracy[name, "linear SVM"] > leader[name] - 0.04 for name in ("half-plane", "Gaussians")
)
assert all(accuracy[name, "linear SVM"] < 0.65 for name in ("XOR", "disc", "ring", "checkerboard"))
low_degree = ("XOR", "disc", "parabola", "ring", "checkerboard")
assert all(accuracy[name, "polynomial SVM"] > 0.92 for name in low_degree)
assert all(chosen[name, "polynomial SVM"]["p"] == 4 for name in ("ring", "checkerboard"))
assert accuracy["spirals", "polynomial SVM"] < 0.75
assert chosen["spirals", "RBF SVM"]["γ"] == 25
assert all(accuracy[name, "RBF SVM"] > leader[name] - 0.05 for name in NAMES)
assert sum(accuracy[name, "network"] > accuracy[name, "RBF SVM"] - 0.05 for name in NAMES) >= 8
assert max(restart_accuracy) > 0.85 and np.ptp(restart_accuracy) > 0.05
