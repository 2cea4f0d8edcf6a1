// The URL holds all of a view's state.

export const FACETS = ["status", "language", "category", "severity", "rule", "cell"];
const FILTERS = [...FACETS, "q"];

export const parameters = () => new URLSearchParams(location.search);

function address(path, query, changes) {
  for (const [name, value] of Object.entries(changes)) {
    query.delete(name);
    for (const each of [value].flat()) if (each) query.append(name, each);
  }
  return query.size ? `${path}?${query}` : path;
}

/** This view, with some parameters changed. */
export const here = (changes) => address(location.pathname, parameters(), { page: null, ...changes });

/** Another view under the same filters. */
export const filtered = (path, changes = {}) =>
  address(path, new URLSearchParams([...parameters()].filter(([name]) => FILTERS.includes(name))), changes);

export const unfiltered = (path, changes) => address(path, new URLSearchParams(), changes);
export const cleared = () => here(Object.fromEntries(FILTERS.map((name) => [name, null])));
export const isFiltered = () => FILTERS.some((name) => parameters().has(name));
export const patternAddress = ({ dataset, pattern }) => filtered("/pattern", { dataset, pattern });
export const lemmaAddress = ({ dataset, lemma }) => filtered("/lemma", { dataset, lemma });

export const filters = () => ({
  ...Object.fromEntries(FACETS.map((name) => [name, parameters().getAll(name)])),
  q: parameters().get("q") ?? "",
});
