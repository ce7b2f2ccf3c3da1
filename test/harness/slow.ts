/** Whether to run the tests that take minutes. `.ci/run` turns them on. */
export const slow = process.env["ESPALIER_SLOW_TESTS"] === "1";
