from otter.test_files import test_case

OK_FORMAT = False

name = "coordinate_step"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_paper_cases(coordinate_parabola, coordinate_step, np):
    from mlcourse.checks import call

    alpha, Q = np.array([0.25, 0.125, 0.5]), np.array([[1.0, 0, 1], [0, 4, 4], [1, 4, 5]])
    result = call(coordinate_parabola, alpha=alpha, i=2, Q=Q)
    result.equals((0.25, -2.5), "Expand D by hand, with t in place of the last multiplier.")
    result.keeps_inputs()
    w, x = np.array([1, 0.25]), np.array([0.0, -2])
    for C, expected in ((1.0, (0.625, [1, 0.5])), (0.55, (0.55, [1, 0.35]))):
        result = call(coordinate_step, alpha_i=0.5, w=w, x_i=x, y_i=-1, C=C)
        result.equals(expected, "The margin is 0.5. Find the new multiplier first, and then w.")
        result.keeps_inputs()

