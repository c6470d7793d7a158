"""What the experiments of Lesson 7 must show. Runs as one more cell of the solved notebook."""

# The box takes 28 times as much margin as the ball in 784 dimensions.
assert np.isclose(margin_lost["box"][-1], 28 * margin_lost["ball"][-1])

# Sixteen well-separated points: all three models fit them and cut boxes, kernel ridge the fewest.
gaps = np.abs(X_plane[:, None] - X_plane).max(axis=2)
assert len(X_plane) == 16 and gaps[np.triu_indices(16, 1)].min() > 0.2
assert all(fitted == 1 and safe < 1 for fitted, safe in three_models.values())
assert max(three_models, key=three_models.get) == "RBF kernel ridge"

# Fourier features: the error falls like 1/sqrt(D), and the fit is least safe near D = n.
assert -0.55 < np.polyfit(np.log(feature_counts), np.log(gram_errors), 1)[0] < -0.45
assert np.all(gram_errors < 2 / np.sqrt(feature_counts))
assert wave_fit[0] < 0.75 and min(wave_fit[feature_counts.index(16) :]) > 0.97
assert feature_counts[np.argmin(wave_safe)] in (16, 32)
assert abs(wave_safe[-1] - kernel_safe) < 0.08

# Gamma: underfitting at 1e-3, every box safe at 1e3, underflow from 1e5.
assert np.allclose(gamma_grid[[0, 6, 8]], [1e-3, 1e3, 1e5])
assert gamma_fit[0] == 10 / 16
assert gamma_safe[6] == 1 and gamma_zero[6] == 0
assert min(gamma_zero[8:]) > 0.5 and max(gamma_safe[8:]) == 0

# The attack on MNIST 1 against 3.
assert (len(y_train), len(y_test)) == (12873, 2145)
assert 0.995 < ordinary["clean"] < 0.999
assert 0.04 < ordinary["attacked"] < 0.08
assert 0.30 < ordinary["clipped"] < 0.37
assert ordinary["attacked"] == np.mean(clean_margins > threshold)
assert 0.84 < C_runs[0]["attacked"] < 0.88 and C_runs[-1]["attacked"] < 0.01
assert all(run["clean"] > 0.985 for run in C_runs)

# Kernel ridge survives the transferred attack, and not one aimed at it.
assert kernel_clean > 0.996
assert 0.94 < kernel_transferred < 0.98
assert kernel_aimed < 0.5

# Robust training, which the old attack flatters.
assert 0.985 < robust["clean"] < 0.995
assert 0.935 < robust["attacked"] < 0.955
assert accuracy_under_attack(robust, ordinary, EPS) > robust["attacked"]
