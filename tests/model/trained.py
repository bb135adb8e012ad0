from topic_kernels.model.recipe import Recipe
from topic_kernels.model.training import fit_labels, learn_features, trainable


def train(corpus, config):
    """The first method of a config, through the two steps that every caller takes."""
    run = config.runs[0]
    recipe = Recipe.of(run.features, run.kernels[0], config.specs, run.settings)
    pruning = config.datasets[run.dataset].pruning.plain()
    features = learn_features(corpus, recipe, seed=config.seed, name=run.dataset, pruning=pruning)
    return fit_labels(features, recipe, trainable(corpus, run.dataset))
