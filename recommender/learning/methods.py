"""The methods that any catalog can use, by name. Each is imported only once it is asked for."""

PATHS = {
    "blend": "recommender.learning.blend.Blend",
    "profile-learner": "recommender.learning.papers.profile_learner.ProfileLearner",
}
# For a catalog to add to its own if visitors come back to its items, as they do to places.
DUAL_LSTM_PATHS = {
    "m-tn": "recommender.learning.papers.dual_lstm.MTn",
    "sm-tn": "recommender.learning.papers.dual_lstm.SmTn",
    "csm-tn": "recommender.learning.papers.dual_lstm.CsmTn",
    "csm-uk": "recommender.learning.papers.dual_lstm.CsmUk",
}
# For `evaluate`. A scenario cannot select these unless its catalog lists them too.
EVALUATION_PATHS = {
    "no-model": "recommender.learning.ablations.NoModel",
    "without-encoder": "recommender.learning.ablations.WithoutEncoder",
    "without-co-visits": "recommender.learning.ablations.WithoutCoVisits",
    "without-content": "recommender.learning.ablations.WithoutContent",
    "without-popularity-and-age": "recommender.learning.ablations.WithoutPopularityAndAge",
    "without-distance": "recommender.learning.ablations.WithoutDistance",
    "without-habits": "recommender.learning.ablations.WithoutHabits",
    "popular": "recommender.learning.papers.clicks.Popular",
    "attribute-match": "recommender.learning.papers.baselines.AttributeMatch",
    "s-pop": "recommender.learning.papers.baselines.SessionPopular",
    "item-knn": "recommender.learning.papers.baselines.ItemKnn",
    "narm": "recommender.learning.papers.session_networks.Narm",
    "stamp": "recommender.learning.papers.session_networks.Stamp",
    "cb-s-pop": "recommender.learning.papers.baselines.FavouriteProfile",
    "cb-mean": "recommender.learning.papers.profiles.ProfileMatch",
    **DUAL_LSTM_PATHS,
    "csm-uk-exact": "recommender.learning.papers.dual_lstm.ExactCsmUk",
    "m-tn-skip-gram": "recommender.learning.papers.dual_lstm.SkipGramMTn",
    "sm-tn-skip-gram": "recommender.learning.papers.dual_lstm.SkipGramSmTn",
    "csm-tn-skip-gram": "recommender.learning.papers.dual_lstm.SkipGramCsmTn",
    "csm-uk-exact-skip-gram": "recommender.learning.papers.dual_lstm.SkipGramCsmUk",
}
