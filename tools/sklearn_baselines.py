"""Scores scikit-learn's ridge, MLP and boosting on the split of a `jounce process train` folder."""

import warnings

import numpy as np
import pandas as pd
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, r2_score
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def median_scores(
    inputs: pd.DataFrame, targets: pd.DataFrame, folds: np.ndarray, classes: bool
) -> list[float]:
    """Each model's median score over the targets. Fold 0 is only trained on."""
    warnings.simplefilter("ignore")
    features = pd.get_dummies(inputs).to_numpy(float)
    if classes:
        models = [LogisticRegression(), MLPClassifier(random_state=0), HistGradientBoostingClassifier()]
    else:
        network = TransformedTargetRegressor(MLPRegressor(random_state=0), transformer=StandardScaler())
        models = [Ridge(), network, HistGradientBoostingRegressor()]

    def score(model: object, target: np.ndarray) -> float:
        known, predicted = ~np.isnan(target), np.zeros(len(target))
        for fold in set(folds) - {0}:
            pipeline = make_pipeline(SimpleImputer(), StandardScaler(), model)
            training = known & (folds != fold)
            predicted[folds == fold] = pipeline.fit(features[training], target[training]).predict(
                features[folds == fold]
            )
        scored = known & (folds > 0)
        return float((accuracy_score if classes else r2_score)(target[scored], predicted[scored]))

    return [
        float(np.median([score(model, targets[name].to_numpy(float)) for name in targets]))
        for model in models
    ]
