from otter.test_files import test_case

OK_FORMAT = False

name = "norm_experiment"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(norm_path, tight_instance, np):
    from mlcourse.checks import call

    def toy_solve(K, y, C):
        return np.full(2, min(C, 0.5))

    K, y = np.array([[1.0, 3], [3, 9]]), np.array([-1, 1])
    result = call(norm_path, solve=toy_solve, K=K, y=y, Cs=np.array([2, 0.125]))
    result.equals(([1, 0.25], [2, 0.5]), "Return lengths, not squared lengths: norms, then bounds.")
    points, labels = call(tight_instance, n=4, C=2.0).parts(2)
    points.array(4, None)
    labels.require(set(labels.array(4)) == {-1, 1}, "labels -1 and +1", "Include both classes.")

