from otter.test_files import test_case

OK_FORMAT = False

name = "coordinate_ascent"
points = None

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 2 of 3.")
def test_two_sweeps_of_a_toy_step(coordinate_ascent, np):
    from mlcourse.checks import call

    def add_a_half(alpha_i, w, x_i, y_i, C):
        return alpha_i + 0.5, np.add(w, np.multiply(x_i, y_i / 2))

    def sum_and_four(alpha):
        return float(sum(alpha)), 4.0

    X, y = np.array([[1.0, 0], [0, -2], [1, 2]]), np.array([1, -1, 1])
    result = call(
        coordinate_ascent,
        step=add_a_half,
        certify=sum_and_four,
        X=X,
        y=y,
        C=9.0,
        tol=0.3,
        max_sweeps=5,
    )
    result.equals(
        ([1, 1, 1], [2, 4], [[1.5, 4], [3, 4]]),
        "Each toy step adds 0.5, so the relative gaps are 0.625 and then 0.25, which is small enough.",
    )

