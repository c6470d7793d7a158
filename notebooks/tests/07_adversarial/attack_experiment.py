from otter.test_files import test_case

OK_FORMAT = False

name = "attack_experiment"
points = None

@test_case(points=1, hidden=False)
def test_paper_case(attack_experiment, np):
    from mlcourse.checks import call

    def fixed_model(X, y):
        return np.array([1.0, -1]), 0.1

    def clumsy(theta, b, X, y, eps, p=np.inf):
        return np.tile([-eps, 0.0], (len(X), 1))

    result = call(
        attack_experiment,
        fit=fixed_model,
        attack=clumsy,
        train_pixels=np.array([[255.0, 51], [51, 255]]),
        y_train=np.array([1, -1]),
        test_pixels=np.array([[255.0, 0], [102, 51], [0, 0], [0, 255]]),
        y_test=np.array([1, 1, 1, -1]),
        eps=0.5,
    )
    images = [[0.5, 0], [-0.1, 0.2], [-0.5, 0], [-0.5, 1]]
    advice = "Scale the test images, then perturb them. Do not clip."
    result.item("images").equals(images, advice, atol=1e-6)
    result.equals(
        {"clean": 1, "attacked": 0.5, "clipped": 0.75}, "Print the four scores behind it."
    )
    result.keeps_inputs()

@test_case(points=1, hidden=False, 
    success_message="Points that remain in hidden tests: 4 of 6.")
def test_trains_on_the_scaled_training_images(attack_experiment, np):
    from mlcourse.checks import call

    def first_example(X, y):
        return np.array(X[0]), float(y[0])

    def harmless(theta, b, X, y, eps, p=np.inf):
        return np.zeros(np.shape(X))

    result = call(
        attack_experiment,
        fit=first_example,
        attack=harmless,
        train_pixels=np.array([[51.0, 204], [102, 0]]),
        y_train=np.array([-1, 1]),
        test_pixels=np.array([[255.0, 255], [0, 51], [0, 0]]),
        y_test=np.array([1, -1, -1]),
        eps=0.1,
    )
    advice = "This fit returns the first image and label that it is given. What did you give it?"
    result.equals({"theta": [0.2, 0.8], "b": -1}, advice, atol=1e-6)

