from otter.test_files import test_case

OK_FORMAT = False

name = "race"
points = None

@test_case(points=1, hidden=False)
def test_one_day_in_a_toy_factory(run_race, np):
    from mlcourse.checks import call

    def first_rows(n, k, rng):
        table = np.array([[1.0, -2], [1, -1], [1, 1], [1, 2], [1, 3]])
        return table[: n + k], np.array([-1, 1, 1, -1, 1])[: n + k]

    result = call(
        run_race,
        draw=first_rows,
        linear=lambda X, y: np.array([0.0, 1]),
        logistic=lambda X, y: np.array([1.5, 1]),
        classify=lambda scores: np.sign(scores),
        n_train=2,
        n_test=4,
        k=1,
        seeds=[0],
    )
    expected = [[5 / 3, 1 / 3, 1 / 2, 1 / 4]]
    result.diagnose([[5 / 3, 1 / 3, 2 / 5, 1 / 5]], expected, "Your test set holds a prototype.")
    result.equals(
        expected,
        "This toy draws the first n + k of x1 = (-2, -1, 1, 2, 3), y = (-1, 1, 1, -1, 1), and its "
        "fits return (0, 1) and (1.5, 1). Work out the first column that differs.",
    )

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 6 of 8.")
def test_every_data_set_is_fresh(run_race, np):
    from mlcourse.checks import call

    first_numbers = []

    def watched_draw(n, k, rng):
        first_numbers.append(rng.random())
        return np.ones((n + k, 2)), np.ones(n + k)

    result = call(
        run_race,
        draw=watched_draw,
        linear=lambda X, y: np.ones(2),
        logistic=lambda X, y: np.ones(2),
        classify=lambda scores: np.sign(scores),
        n_train=2,
        n_test=3,
        k=0,
        seeds=[7, 8],
    )
    result.array(2, 4)
    result.require(
        len(first_numbers) == len(set(first_numbers)) == 4,
        "four calls of draw, each with different random numbers",
        "Make one generator for each seed, and pass it to both of that day's draws.",
    )

