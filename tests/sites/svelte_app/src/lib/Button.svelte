<script>
  let { variant = 'solid', class: className = '', children, ...rest } = $props();

  const variants = {
    solid: 'bg-pine px-4 text-white',
    ghost: 'text-pine hover:bg-stone-100'
  };
</script>

<button
  type="button"
  class="inline-flex min-h-11 min-w-11 items-center justify-center rounded-md {variants[variant]} {className}"
  {...rest}
>
  {@render children()}
</button>
