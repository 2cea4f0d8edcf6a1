"""The columns of the evidence that the scorer is fitted on."""

_SHARES = "by_lemma by_bare_lemma by_near by_order by_far regularity"
_CHANCES = "overall from_lemma from_near from_far best_near best_far count total"

_GROUPS = {
    "how regular the row, its cell and its paradigm are": (
        *(f"{whose}{share}" for whose in ("", "cell_", "lemma_") for share in _SHARES.split()),
        "other_regularity peers",
    ),
    "how much there is to go on": (
        "forms cell_rows cell_variants lemma_rows lemma_variants",
        "lemma_length stem_share is_lemma",
    ),
    "the chances of the form and of its rival": (
        *(f"{whose}{chance}" for whose in ("own_", "rival_") for chance in _CHANCES.split()),
        "own rival_chance rival_top rival_ending odds lemma_odds rival_is_held",
    ),
    "how the two differ": (
        "distance bare_distance at depth was_size now_size after_size growth keeps_lemma",
        "form_likeness keeps_ending",
    ),
    "who else departs in that way": (
        "shared_forms shared_rows shared_share lemma_departs lemma_changes other_departs",
        "change_lemmas change_cells change_forms sound_lemmas sound_share class_departs",
        "cell_lemmas cell_share cell_forms cell_own cell_rival cell_others cell_departs",
    ),
    "who else has the form's letters": (
        "owners owner_regularity siblings siblings_as_is siblings_as_rival siblings_start",
        "lemma_as_is",
        *(f"with_{part} rival_{part}_ratio" for part in ("ending", "prefix", "affix")),
        "keepers changers change_odds sure_change_odds",
        *(f"form_runs_{size} rival_runs_{size}" for size in (1, 2, 3, 4)),
        "runs_ratio_2 runs_ratio_3 runs_ratio_4",
    ),
    "how well it fits another cell": (
        "home_word home_affixes home_regularity home_chance home_count home_ending home_fit",
        "own_affixes is_twin moves lemma_moves lemma_chains movers move_share move_onward",
        "move_back",
        "move_is_chained move_is_vacant move_is_twin move_home_fit move_own move_other_regularity",
        "move_variants",
    ),
}
FEATURES = [name for group in _GROUPS.values() for names in group for name in names.split()]

# What a spell checker says, and what decides how much that means.
_SPELLING = (
    "spelt rival_spelt lemma_spelt cell_gaps cell_odd_gaps lemma_gaps class_gaps",
    "score own odds distance forms rival_is_held form_likeness home_fit cell_share",
)
SPELLING_FEATURES = " ".join(_SPELLING).split()

# Where more of a feature can only make a row likelier to be wrong (1), or less likely (-1). This
# keeps the trees from learning the quirks of the languages that they are fitted on.
_RAISING = (
    "changers change_odds sure_change_odds odds lemma_odds rival_chance rival_top "
    "rival_from_lemma rival_count rival_overall rival_spelt rival_ending_ratio runs_ratio_2 "
    "runs_ratio_3 runs_ratio_4 cell_by_lemma cell_by_bare_lemma cell_regularity "
    "siblings_as_rival lemma_length"
)
_LOWERING = (
    "own own_from_lemma by_bare_lemma keepers sound_share sound_lemmas change_cells "
    "class_departs other_departs form_runs_1 form_runs_2 form_runs_3 spelt cell_gaps "
    "cell_odd_gaps class_gaps"
)
TRENDS = dict.fromkeys(_RAISING.split(), 1) | dict.fromkeys(_LOWERING.split(), -1)
