-- +goose Up

-- params_hash reads fractions as float64, and replicas of earlier releases still
-- compare it. exact_hash keeps every digit, and is NULL in the claims that they make.
ALTER TABLE claims ADD COLUMN exact_hash bytea;
