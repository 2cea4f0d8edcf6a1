PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed

.PHONY: demo test lint benchmark scorer

demo: $(READY)
	$(BIN)/morphaudit demo

test: $(READY)
	$(BIN)/pytest -q -n 2 --dist loadgroup

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

# The shipped scorer is fitted on these languages, none of which its accuracy is measured on.
FITTED := ady afb ame arz aze bak ben bre chu cly crh ctp dak evn fas frm frr fur gal gle goh grc \
	gsw hai ind isl jpn kan kir lld mlt nds nob non nya orm osx ote otm pus san see sna syc tgl urd \
	vot xty yid
FITTED_FILES := $(foreach iso,$(FITTED),unimorph/$(iso)/$(iso)) \
	tasks/2023/fra.trn tasks/2023/tur.trn tasks/2023/swa.trn \
	unimorph/kaz/kaz.noun.tsv unimorph/vep/vep-central-western-veps unimorph/uzb/uzb_verbs

scorer: $(READY)
	$(BIN)/python -m morphaudit.validators.fitting $(addprefix $(CORPUS)/,$(FITTED_FILES))

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
