"""Files of ratings as annotation tools and teams save them, for `mh agree`, `mh labels import` and suites."""
