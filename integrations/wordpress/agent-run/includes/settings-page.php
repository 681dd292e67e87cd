<?php
/** Settings → agent-run. */

namespace AgentRun;

defined( 'ABSPATH' ) || exit;

const PAGE = 'agent-run';

function add_field( string $section, string $name, string $label, string $control, string $help ): void {
	$print = function () use ( $name, $control, $help ) {
		$attributes = array_fill_keys( array( 'type', 'class', 'id', 'name', 'value', 'placeholder', 'autocomplete', 'disabled', 'checked', 'rows', 'aria-describedby' ), true );
		echo wp_kses( $control, array_fill_keys( array( 'input', 'textarea', 'label' ), $attributes ) );
		printf( '<p class="description" id="agent-run-%s-help">%s</p>', esc_attr( $name ), esc_html( $help ) );
	};
	add_settings_field( $name, esc_html( $label ), $print, PAGE, $section, array( 'label_for' => "agent-run-$name" ) );
}

function field_attributes( string $name ): string {
	return sprintf( 'id="agent-run-%1$s" name="%2$s[%1$s]" aria-describedby="agent-run-%1$s-help"', $name, OPTION );
}

function text_field( string $name, string $example = '' ): string {
	return sprintf( '<input type="text" class="regular-text" %s value="%s" placeholder="%s">', field_attributes( $name ), esc_attr( settings()[ $name ] ), esc_attr( $example ) );
}

function secret_field(): string {
	if ( defined( 'AGENT_RUN_SECRET' ) ) {
		return sprintf( '<input type="text" class="regular-text" id="agent-run-secret" disabled value="%s">', esc_attr__( 'Set in wp-config.php', 'agent-run' ) );
	}
	$saved = secret() ? esc_attr__( 'Saved. Leave this empty to keep it.', 'agent-run' ) : '';
	$input = sprintf( '<input type="password" class="regular-text" autocomplete="new-password" %s placeholder="%s">', field_attributes( 'secret' ), $saved );
	return $input . ( $saved ? sprintf( ' <label><input type="checkbox" name="%s[forget_secret]" value="1"> %s</label>', OPTION, esc_html__( 'Remove it', 'agent-run' ) ) : '' );
}

function add_fields(): void {
	$sections = array(
		'gateway' => __( 'Gateway', 'agent-run' ),
		'users'   => __( 'Signed-in users (optional)', 'agent-run' ),
		'look'    => __( 'Every agent on this site', 'agent-run' ),
		'popup'   => __( 'Site-wide popup', 'agent-run' ),
	);
	foreach ( $sections as $name => $title ) {
		add_settings_section( $name, esc_html( $title ), '__return_null', PAGE );
	}
	$popup    = sprintf( '<input type="checkbox" %s value="1"%s>', field_attributes( 'popup' ), checked( settings()['popup'], '1', false ) );
	$starters = sprintf( '<textarea class="regular-text" rows="3" %s>%s</textarea>', field_attributes( 'starters' ), esc_textarea( settings()['starters'] ) );

	add_field( 'gateway', 'gateway', __( 'Gateway address', 'agent-run' ), text_field( 'gateway', 'https://agents.example.com' ), __( 'You get it from whoever runs the gateway. If they sent you a connection code, paste that under Assistant in the menu instead.', 'agent-run' ) );
	add_field( 'gateway', 'agent', __( 'Default agent', 'agent-run' ), text_field( 'agent' ), __( 'For the popup and the Assistant page, and for a block or shortcode that names none. The connection test lists the agents.', 'agent-run' ) );
	add_field( 'users', 'secret', __( 'Secret', 'agent-run' ), secret_field(), __( 'With it, the agent knows who is signed in to this site. Without it, everyone is an anonymous visitor.', 'agent-run' ) );
	add_field( 'users', 'site', __( 'Site name', 'agent-run' ), text_field( 'site' ), __( 'This site’s name at the gateway, if you were given one with the secret.', 'agent-run' ) );
	add_field( 'look', 'accent', __( 'Colour', 'agent-run' ), text_field( 'accent', '#3d5bdc' ), __( 'For buttons and links. A block or shortcode can choose another.', 'agent-run' ) );
	add_field( 'look', 'notice', __( 'Notice', 'agent-run' ), text_field( 'notice' ), __( 'Replaces the line that tells visitors that this is an AI and that the conversation is stored. Your privacy policy is linked beside it.', 'agent-run' ) );
	add_field( 'popup', 'popup', __( 'Show on every page', 'agent-run' ), $popup, __( 'A button in the corner opens the default agent.', 'agent-run' ) );
	add_field( 'popup', 'heading', __( 'Heading', 'agent-run' ), text_field( 'heading' ), __( 'By default, the agent’s own title.', 'agent-run' ) );
	add_field( 'popup', 'starters', __( 'Suggested questions', 'agent-run' ), $starters, __( 'One on each line.', 'agent-run' ) );
}

function print_settings_page(): void {
	add_fields();
	describe_site();
	wp_enqueue_script( 'agent-run-settings' );
	wp_enqueue_style( 'agent-run-admin' );
	echo '<div class="wrap"><h1>agent-run</h1><div id="agent-run-test"></div><form method="post" action="options.php">';
	settings_fields( OPTION );
	do_settings_sections( PAGE );
	submit_button( __( 'Save and test', 'agent-run' ) );
	echo '</form></div>';
}

add_action( 'admin_menu', fn() => add_options_page( 'agent-run', 'agent-run', 'manage_options', PAGE, __NAMESPACE__ . '\print_settings_page' ) );

add_filter(
	'plugin_action_links_' . plugin_basename( PLUGIN ),
	fn( $links ) => array_merge( array( sprintf( '<a href="%s">%s</a>', esc_url( admin_url( 'options-general.php?page=' . PAGE ) ), esc_html__( 'Settings', 'agent-run' ) ) ), $links )
);
