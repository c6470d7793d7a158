from otter.test_files import test_case

OK_FORMAT = False

name = "fit_svm"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 5.")
def test_paper_case(fit_svm, np):
    from mlcourse.checks import call

    X, y = np.array([[2.0], [-1]]), np.array([1, -1])
    w, passes = call(fit_svm, X=X, y=y, C=0.25, max_iter=1000).parts(2)
    w.equals([0.5], "Compare each default of LinearSVC with our objective.", atol=1e-3)
    passes.require(0 < passes.number() < 1000, "a few passes", "Report the passes really made.")

