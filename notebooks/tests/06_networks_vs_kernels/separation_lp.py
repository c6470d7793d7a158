from otter.test_files import test_case

OK_FORMAT = False

name = "separation_lp"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_two_points_on_a_line(separation_lp, np):
    from mlcourse.checks import call

    result = call(separation_lp, X=np.array([[3.0], [5]]), y=np.array([-1, 1]))
    A, r = result.parts(2)
    A, r = A.array(2, 2), r.array(2)
    result.require(
        all(r < 0) and np.allclose(A, -r[:, None] * [[3, 1], [-5, -1]]),
        "the rows 3w + b <= -1 and -5w - b <= -1, or positive multiples of them",
        "Write out each condition, then turn its inequality round.",
    )

