from otter.test_files import test_case

OK_FORMAT = False

name = "hardest_parabola"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_paper_case(hardest_parabola):
    from mlcourse.checks import call

    result = call(hardest_parabola, L=3.0, k=1)
    result.equals((2, 4 / 9), "Find x_1 for a general lambda, then f(x_1).", rtol=2e-4)

