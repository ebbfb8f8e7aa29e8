// Lists of (x, y) pairs and longer tuples, against torch and pickle.
import { torch } from "../support/index.mjs";
import { testLayout } from "./layouts/support.mjs";

testLayout("records", "tuples.py", torch);
