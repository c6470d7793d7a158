"""What the experiments of lesson 3 must show, with the notebook's own seeds."""

assert (len(y_train), len(y_val), len(y_test)) == (9774, 2000, 1954)

# The Perceptron: the learning curve, and one pass over everything.
expected_means = [78, 84, 94.4, 96.9, 97.7, 98.2, 98.9]
assert np.all(np.abs(learning_curve[:, 0] - expected_means) <= [5, 5, 1, 1, 1, 1, 1])
band = learning_curve[:, 2] - learning_curve[:, 1]
assert band[0] > band[2] > band[4] > band[6]
assert 0.97 <= accuracy(w_perceptron, *test) < 0.995
assert np.all(y_test[error_rows] * (X_test[error_rows] @ w_perceptron) < 0)
assert np.array_equal(error_pictures, pixels_test[error_rows])
assert {537, 929, 1288} <= set(error_rows)  # The digits that the model answer discusses.

# Every picture is positive in the centre and negative on the flanks.
for weights in finalists.values():
    image = as_image(weights, 28)
    assert image[12:16, 12:16].mean() > 0
    assert image[12:18, 6:9].mean() < 0 and image[12:18, 19:22].mean() < 0

# The SVM: a flat top, the class-mean template on the left, an unconverged solver on the right.
assert len(svm_Cs) == 27 and 1e-3 <= svm_C <= 1
assert svm_val[svm_Cs == svm_C] == svm_val.max()
assert np.all(np.abs(svm_val[(svm_Cs > 0.003) & (svm_Cs < 0.3)] - 0.994) < 0.002)
assert cosine > 1 - 1e-9 and np.all(np.abs(svm_train[:5] - 0.96) < 0.005)
assert np.array_equal(svm_passes == 1000, svm_Cs >= 1)
assert len(heard) == 11 and np.ptp(svm_W[svm_Cs >= 100], axis=0).max() == 0
assert patient_passes < 100_000 and accuracy(w_patient, *train) == 1
assert accuracy(w_patient, *validation) < svm_val.max() - 0.004
assert svm_test >= 0.99

# SGD: the tuning curves, the long run, and the rule without its second case.
assert (study["eta0"], study["C"]) == (1, 10)
assert np.array_equal(np.isnan(study["eta0_curve"]), decades >= 1e4)
assert abs(np.nanmax(study["eta0_curve"]) - 0.98) < 0.005
assert abs(max(study["C_curve"]) - 0.988) < 0.003
assert study["test"] >= 0.988
assert 0.999 < F_final[False] / F_optimal < 1.01
assert F_final[True] / F_optimal > 10
assert abs(lazy_study["test"] - study["test"]) < 0.005

# The kernel is not required to win on the test set.
assert max(rbf_val) >= 0.996 and rbf_test >= 0.99
