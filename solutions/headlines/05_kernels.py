# Two tables are PSD up to rounding, and the one with no negative entry is not.
assert max(abs(minima[0]), abs(minima[1])) < 1e-12
assert round(minima[2], 1) == -2.6

# The referee has no objection to any of the six answers.
assert ruling_difference == ruling_multiple == ruling_negative == ""
assert ruling_ratio == ruling_rating == ruling_polynomial == ""

# RBF learns XOR, slowly when gamma is small. The linear kernel does not.
assert mistakes["Linear"].min() > 30
assert mistakes["RBF, γ = 0.03"][-1] > 0
assert mistakes["RBF, γ = 3"][-1] == 0
K_slow = rbf_kernel(X_xor, gamma=0.03)
assert np.array_equal(kernel_perceptron(K_slow, y_xor, 30), kernel_perceptron(K_slow, y_xor, 31))

# The +1 examples surround the origin: no half-plane holds them all.
angles = np.sort(np.arctan2(*X_xor[y_xor > 0].T))
assert np.diff(angles, append=angles[0] + 2 * np.pi).max() < np.pi

# The dual steps follow the primal ones, and safe step sizes never raise the loss.
assert path_gap < 1e-12
assert all(np.diff(losses).max() <= 0 for losses in (curves[1], curves[4], scaled["losses"]))
assert np.diff(curves[128]).max() > 0

# Both models are accurate and they mostly agree. Only the SVM is sparse.
assert min(scaled["svm_accuracy"], scaled["logistic_accuracy"]) >= 0.93
assert scaled["agreement"] >= 0.96
assert 0.2 < len(scaled["support"]) / len(t_train) < 0.3
assert np.all(scaled["a"] != 0)

# The counts that the model answer quotes.
shares = [scaled[key] for key in ("logistic_accuracy", "svm_accuracy", "agreement")]
assert np.allclose(np.multiply(shares, len(t_test)), [165, 163, 167])
assert len(scaled["support"]) == 91

# Without scaling the SVM keeps everything and falls to the majority class.
assert abs(unscaled["svm_accuracy"] - np.mean(t_test == 0)) < 0.01
assert len(unscaled["support"]) == len(t_train)

# The coefficients keep growing, and the test loss turns upwards.
assert np.all(np.diff(lengths) > 0) and np.all(np.diff(train_losses) < 0)
assert budgets[np.argmin(test_losses)] == 1000
