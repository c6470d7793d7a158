"""The figures that the prose and the model answers of Lesson 1 rely on."""

assert clean.shape == contaminated.shape == patient.shape == (128, 4)
assert 0.021 < bayes_error < 0.023

squared, training, linear_clean, logistic_clean = np.median(clean, axis=0)
linear_outliers, logistic_outliers = np.median(contaminated[:, 2:], axis=0)
assert 0.187 <= squared <= 0.207  # OUT-1
assert 0.015 <= training <= 0.028  # OUT-2
assert np.all(clean[:, 1] <= clean[:, 0])
assert 0.022 <= linear_clean <= 0.0255 and 0.033 <= logistic_clean <= 0.0372  # OUT-3
assert 0.026 <= linear_outliers <= 0.032 and 0.033 <= logistic_outliers <= 0.0372  # OUT-4

# The outliers hurt least squares alone, yet logistic regression wins only when given more steps.
assert linear_outliers - linear_clean > 0.003
assert abs(logistic_outliers - logistic_clean) < 0.001
assert np.mean(clean[:, 3] > clean[:, 2]) > 0.5
assert np.mean(contaminated[:, 3] > contaminated[:, 2]) > 0.5
assert 0.0245 < np.median(patient[:, 3]) < min(0.0275, linear_outliers)

# Newton's method has converged where 500 steps of descent have not, and regression retraces it.
assert abs(newton_losses[-1] - newton_losses[-2]) < 1e-12
assert descent_losses[budgets.index(500)] > 1.3 * newton_losses[-1]
assert np.allclose(refits, newton_path)
assert np.allclose(refits[1], 2 * fit_linear(X_week, y_week))
