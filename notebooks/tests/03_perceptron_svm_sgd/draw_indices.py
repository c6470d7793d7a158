from otter.test_files import test_case

OK_FORMAT = False

name = "draw_indices"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(draw_indices, np):
    from mlcourse.checks import call

    result = call(draw_indices, n=3, T=60, rng=np.random.default_rng(0))
    drawn = set(result.indices(60).tolist())
    result.require(drawn == {0, 1, 2}, "0, 1 and 2, and nothing else", f"You drew {sorted(drawn)}.")

