from otter.test_files import test_case

OK_FORMAT = False

name = "fourier_features"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(fourier_features, np):
    from mlcourse.checks import call

    W, phases = np.pi * np.array([[1.0], [2], [0]]), np.pi * np.array([0, 1, 0.5])
    result = call(fourier_features, X=np.array([[1.0]]), W=W, phases=phases)
    expected = [[-0.81649658, -0.81649658, 0]]
    result.diagnose([[-1, -1, 0]], expected, "The cosines are right. Now look at their scale.")
    result.equals(expected, "Print the three angles before you take their cosines.", atol=1e-6)

