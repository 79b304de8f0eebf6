# The newest PostgreSQL that assay refuses.
version=13 . images/postgres.sh
