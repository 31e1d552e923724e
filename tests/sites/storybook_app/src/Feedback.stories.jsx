import { Notice, Skeleton, Spinner } from "./Feedback";

export default { title: "Feedback", component: Notice };

export const Spinning = { render: () => <Spinner /> };
export const Placeholder = { render: () => <Skeleton /> };
export const Empty = {};
export const Failure = { args: { children: "Something went wrong" } };
