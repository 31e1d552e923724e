import type { ComponentProps } from "react";

const looks = {
  solid: "bg-brand text-white hover:bg-brand/90",
  plain: "border",
};

type Props = ComponentProps<"button"> & { look?: keyof typeof looks };

export function Button({ look = "plain", ...rest }: Props) {
  return <button className={`rounded p-3 ${looks[look]}`} {...rest} />;
}

// It takes no other attribute, and so no patch that adds one can pass the type check.
export function Avatar(props: { src: string }) {
  return <img className="size-12" {...props} />;
}
