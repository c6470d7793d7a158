from otter.test_files import test_case

OK_FORMAT = False

name = "make_folds"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_seven_indices_in_three_folds(make_folds, np):
    from mlcourse.checks import call

    result = call(make_folds, n=7, k=3, rng=np.random.default_rng(0))
    folds = [fold.indices(None) for fold in result.parts(3)]
    once = sorted(np.concatenate(folds)) == [0, 1, 2, 3, 4, 5, 6]
    result.require(once, "each of 0 to 6 exactly once", "Look for a lost or a repeated index.")
    even = sorted(map(len, folds)) == [2, 2, 3]
    result.require(even, "folds of sizes 3, 2 and 2", "Spread the remainder over the folds.")

