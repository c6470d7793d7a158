from otter.test_files import test_case

OK_FORMAT = False

name = "fit_logistic"
points = None

@test_case(points=1, hidden=False)
def test_paper_case(fit_logistic, np):
    from mlcourse.checks import call

    def toy_step(a, K, t, eta):
        return a + np.array([eta, -eta])

    K, t, expected = np.eye(2), np.array([1, 0]), [1.3862943611, 0.5753641449]
    a, losses = call(fit_logistic, step=toy_step, K=K, t=t, eta=np.log(3), steps=1).parts(2)
    a.equals([1.0986122887, -1.0986122887], "Start at 0 and call the step that you are given.")
    losses.diagnose([0.6931471806, 0.2876820725], expected, "Is L a sum or a mean?")
    losses.require(len(losses.array(None)) == 2, "2 losses", "Record the first and the last.")
    losses.equals(expected, "Record the loss before the first step and after each step.")

@test_case(points=0, hidden=False, 
    success_message="Points that remain in hidden tests: 3 of 4.")
def test_a_confident_error_has_a_finite_loss(fit_logistic, np):
    from mlcourse.checks import call

    def toy_step(a, K, t, eta):
        return np.array([500.0, 500])

    K, t = 2 * np.eye(2), np.array([1, 0])
    _, losses = call(fit_logistic, step=toy_step, K=K, t=t, eta=1.0, steps=1).parts(2)
    losses.equals([1.3862943611, 1000], "Both scores are 1000. Avoid the log of a probability.")

